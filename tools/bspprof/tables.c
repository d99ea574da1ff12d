/* The table by source line, for people and for spreadsheets. */
#include "tools/bspprof/outputs.h"
#include "tools/bspprof/wording.h"

#include <stdlib.h>

enum { TEXT_WIDTH = 100, WIDEST_SITE = 40, MOST_ROWS = 30 };

static int characters_in(const char *text) {
  int count = 0;
  for (; *text; text++) count += (*text & 0xc0) != 0x80;
  return count;
}

static void print_wrapped(FILE *stream, const char *text) {
  for (int column = 0; *text; text += strspn(text, " ")) {
    int length = (int)strcspn(text, " ");
    if (column && column + 1 + length > TEXT_WIDTH)
      column = fprintf(stream, "\n  ") - 1;
    else if (column)
      column += fprintf(stream, " ");
    column += fprintf(stream, "%.*s", length, text);
    text += length;
  }
  putc('\n', stream);
}

static void print_paragraphs(FILE *stream, sentences list) {
  putc('\n', stream);
  for (size_t i = 0; i < list.count; i++) print_wrapped(stream, list.lines[i]);
  free_sentences(&list);
}

#define COLUMNS " %9s %8s %9s %9s %9s %9s %8s  %s\n"

static void print_row(FILE *stream, const row *line, int width, bool predicts) {
  char *site = describe_site(&line->name), count[32], mostly[32];
  int length = characters_in(site);
  fprintf(stream, "%s%s%*s", site, length > width ? "\n" : "",
          length > width ? width : width - length, "");
  snprintf(count, sizeof count, "%.0f", line->count);
  snprintf(mostly, sizeof mostly, "%s%s", loses_to(line), line->is_estimate ? " ~" : "");
  fprintf(stream, COLUMNS, count, as_time(line->total.w).text, as_bytes(line->total.h).text,
          as_time(line->spent[IMBALANCE]).text, as_time(line->total.measured).text,
          predicts ? as_time(predicted(line)).text : "-", as_time(lost(line)).text, mostly);
  free(site);
}

static void print_table(FILE *stream, const analysis *found) {
  size_t shown = smaller(found->ranked, MOST_ROWS);
  int width = (int)strlen("line");
  for (size_t i = 0; i < shown; i++) {
    char *site = describe_site(&found->ranking[i]->name);
    int length = characters_in(site);
    if (length > width && length <= WIDEST_SITE) width = length;
    free(site);
  }
  fprintf(stream, "\n%-*s" COLUMNS, width, "line", "count", "w", "h", "imbalance", "measured",
          "predicted", "lost", "mostly to");
  for (size_t i = 0; i < shown; i++)
    print_row(stream, found->ranking[i], width, found->parameters.target);
  if (shown < found->ranked)
    fprintf(stream, "and %zu more, which --csv and --html show\n", found->ranked - shown);
}

void print_text(FILE *stream, const analysis *found, const char *about_parameters) {
  char *heading = describe_run(found);
  print_wrapped(stream, heading);
  free(heading);
  if (found->ranked) print_table(stream, found);
  print_paragraphs(stream, find_verdicts(found));
  print_paragraphs(stream, find_notes(found, about_parameters));
}

/* A spreadsheet takes a field for a formula by its first letter, quoted or not. */
static void print_csv_text(FILE *stream, const char *text) {
  char first = text[strspn(text, " ")];
  fputs(first && strchr("=+-@", first) ? "\"'" : "\"", stream);
  for (; *text; text++) {
    if (*text == '"') putc('"', stream);
    putc(*text, stream);
  }
  fputs("\",", stream);
}

void print_csv(FILE *stream, const analysis *found) {
  fputs("line,call,label,processes,depth,count,estimated,w_s,h_bytes,h_calls,imbalance_s,"
        "latency_s,volume_s,measured_s,predicted_s,lost_s,mostly_to,slowest_pid\n",
        stream);
  for (size_t i = 0; i < found->ranked; i++) {
    const row *line = found->ranking[i];
    const cost *total = &line->total;
    print_csv_text(stream, line->name.line);
    print_csv_text(stream, line->name.call);
    print_csv_text(stream, line->name.label);
    fprintf(stream, "%u,%u,%.0f,%d,%.9f,%.0f,%.0f,%.9f,%.9f,%.9f,%.9f,", line->name.nprocs,
            line->name.depth, line->count, line->is_estimate, total->w, total->h, total->h_calls,
            line->spent[IMBALANCE], line->spent[LATENCY], line->spent[VOLUME], total->measured);
    if (found->parameters.target) fprintf(stream, "%.9f", predicted(line));
    fprintf(stream, ",%.9f,%s,", lost(line), loses_to(line));
    if (line->slowest >= 0) fprintf(stream, "%d", line->slowest);
    putc('\n', stream);
  }
}
