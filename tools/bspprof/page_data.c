#include "tools/bspprof/outputs.h"
#include "tools/bspprof/wording.h"

#include <stdlib.h>

/* Beyond this, a cell of the traffic matrix stands for several processes. */
enum { MATRIX_SIDE = 128 };

static json_t *as_array(const sentences *list) {
  json_t *array = json_array();
  for (size_t i = 0; i < list->count; i++)
    json_array_append_new(array, json_string(list->lines[i]));
  return array;
}

static json_t *take_sentences(sentences list) {
  json_t *array = as_array(&list);
  free_sentences(&list);
  return array;
}

static json_t *take_text(char *text) {
  json_t *string = json_string(text);
  free(text);
  return string;
}

static json_t *row_data(const row *line, bool predicts) {
  const double *spent = line->spent;
  return json_pack("{so sf sb sf sf sf so s[ffff] sf ss}", "site",
                   take_text(describe_site(&line->name)), "count", line->count, "estimated",
                   line->is_estimate, "w", line->total.w, "h", line->total.h, "measured",
                   line->total.measured, "predicted",
                   predicts ? json_real(predicted(line)) : json_null(), "spent", spent[COMPUTING],
                   spent[IMBALANCE], spent[LATENCY], spent[VOLUME], "lost", lost(line), "mostly",
                   loses_to(line));
}

static json_t *traffic_data(const profile *run) {
  size_t nprocs = run->log_count;
  for (size_t pid = 0; pid < run->log_count; pid++)
    nprocs = larger(nprocs, run->logs[pid].flow_count);
  size_t per_cell = larger((nprocs + MATRIX_SIDE - 1) / MATRIX_SIDE, 1);
  size_t side = (nprocs + per_cell - 1) / per_cell;
  flow *cells = bspi_allocate(side * side, sizeof *cells);
  for (size_t from = 0; from < run->log_count; from++)
    for (size_t to = 0; to < run->logs[from].flow_count; to++) {
      flow *cell = &cells[from / per_cell * side + to / per_cell];
      cell->bytes += run->logs[from].flows[to].bytes;
      cell->calls += run->logs[from].flows[to].calls;
    }
  json_t *bytes = json_array(), *calls = json_array();
  for (size_t i = 0; i < side * side; i++) {
    json_array_append_new(bytes, json_integer((json_int_t)cells[i].bytes));
    json_array_append_new(calls, json_integer((json_int_t)cells[i].calls));
  }
  free(cells);
  return json_pack("{sI sI so so}", "side", (json_int_t)side, "perCell", (json_int_t)per_cell,
                   "bytes", bytes, "calls", calls);
}

json_t *page_data(const analysis *found, const char *about_parameters) {
  json_t *rows = json_array(), *ranking = json_array();
  for (size_t i = 0; i < found->row_count; i++)
    json_array_append_new(rows, row_data(&found->rows[i], found->parameters.target));
  for (size_t i = 0; i < found->ranked; i++)
    json_array_append_new(ranking, json_integer(found->ranking[i] - found->rows));
  return json_pack(
      "{so so so so sf so so so so}", "run", take_text(describe_run(found)), "warnings",
      as_array(&found->run->warnings), "verdicts", take_sentences(find_verdicts(found)), "notes",
      take_sentences(find_notes(found, about_parameters)), "seconds", found->seconds, "rows", rows,
      "ranking", ranking, "timeline", timeline_data(found), "traffic", traffic_data(found->run));
}
