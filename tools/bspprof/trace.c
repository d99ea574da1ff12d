/* Each process is a thread, with a slice for each superstep and three inside that. There may be
 * millions, so Jansson quotes each text once, and the events are printed around those. */
#include "tools/bspprof/outputs.h"
#include "tools/bspprof/wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Takes the text over. */
static char *quoted(char *text) {
  json_t *string = json_string(text);
  char *dumped = json_dumps(string, JSON_ENCODE_ANY);
  if (!dumped) bspi_fail("there is no memory left.");
  json_decref(string);
  free(text);
  return dumped;
}

typedef struct {
  char *category, *name;
} title;

/* Takes the name over. */
static void print_name(FILE *stream, const char *what, size_t pid, char *name) {
  name = quoted(name);
  fprintf(stream, "\n{\"ph\":\"M\",\"name\":\"%s\",\"pid\":1,\"tid\":%zu,\"args\":{\"name\":%s}}",
          what, pid + 1, name);
  free(name);
}

/* From whole nanoseconds, so that rounding leaves the slices nested. The caller closes it. */
static void open_slice(FILE *stream, size_t pid, title shown, uint64_t from, uint64_t to) {
  fprintf(stream,
          ",\n{\"ph\":\"X\",\"cat\":%s,\"name\":%s,\"pid\":1,\"tid\":%zu,\"ts\":%" PRIu64
          ".%03d,\"dur\":%" PRIu64 ".%03d",
          shown.category, shown.name, pid + 1, from / 1000, (int)(from % 1000), (to - from) / 1000,
          (int)((to - from) % 1000));
}

/* Returns where it ends. Correcting a clock may have moved its start before `earliest`. */
static uint64_t print_part(FILE *stream, size_t pid, const part *own, title site,
                           uint64_t earliest) {
  static char *const PHASES[] = {"\"computing\"", "\"communicating\"", "\"waiting\"",
                                 "\"communicating\""};
  const double seconds[] = {own->began, own->began + own->computing, own->entered,
                            own->entered + own->waiting, own->left};
  uint64_t edges[5];
  for (int i = 0; i < 5; i++)
    earliest = edges[i] = larger(earliest, (uint64_t)fmin(fmax(seconds[i] * 1e9 + 0.5, 0), 1e18));

  const step_record *step = own->record;
  open_slice(stream, pid, site, edges[0], edges[4]);
  fprintf(stream,
          ",\"args\":{\"superstep\":%" PRIu64 ",\"bytes out\":%" PRIu64 ",\"bytes in\":%" PRIu64
          ",\"calls out\":%" PRIu32 ",\"calls in\":%" PRIu32 "}}",
          step->serial, step->bytes_out, step->bytes_in, step->calls_out, step->calls_in);
  for (int i = 0; i < 4; i++) {
    if (edges[i] == edges[i + 1]) continue;
    open_slice(stream, pid, (title){"\"phase\"", PHASES[i]}, edges[i], edges[i + 1]);
    putc('}', stream);
  }
  return earliest;
}

void print_trace(FILE *stream, const analysis *found) {
  const profile *run = found->run;
  title *sites = bspi_allocate(found->row_count, sizeof *sites);
  for (size_t i = 0; i < found->row_count; i++) {
    const site_name *name = &found->rows[i].name;
    sites[i] = (title){quoted(formatted("%s", name->call)), quoted(describe_site(name))};
  }
  fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", stream);
  print_name(stream, "process_name", 0, formatted("%s", run->head.program));
  for (size_t pid = 0; pid < run->log_count; pid++) {
    putc(',', stream);
    print_name(stream, "thread_name", pid, formatted("process %zu", pid));
    const part *parts = found->processes[pid].parts;
    uint64_t reached = 0;
    for (const part *own = parts; own < parts + run->logs[pid].step_count; own++)
      if (own->weight > 0) reached = print_part(stream, pid, own, sites[own->row], reached);
  }
  fputs("\n]}\n", stream);
  for (size_t i = 0; i < found->row_count; i++) free(sites[i].category), free(sites[i].name);
  free(sites);
}
