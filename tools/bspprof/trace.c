/* Each process is a thread, with a slice for each superstep and three inside that. The events are
 * written one at a time, since there may be millions. */
#include "tools/bspprof/outputs.h"
#include "tools/bspprof/wording.h"

#include <math.h>
#include <stdlib.h>

static void print_event(FILE *stream, const char *separator, json_t *event) {
  char *text = json_dumps(event, JSON_COMPACT | JSON_REAL_PRECISION(15));
  fprintf(stream, "%s\n%s", separator, text);
  free(text);
  json_decref(event);
}

static json_t *name_event(const char *what, size_t pid, const char *name) {
  return json_pack("{ss ss si sI s{ss}}", "ph", "M", "name", what, "pid", 1, "tid",
                   (json_int_t)pid + 1, "args", "name", name);
}

/* Whole nanoseconds, so that rounding leaves the slices nested. */
static json_t *slice(size_t pid, const char *category, const char *name, double from, double to) {
  return json_pack("{ss ss ss si sI sf sf}", "ph", "X", "cat", category, "name", name, "pid", 1,
                   "tid", (json_int_t)pid + 1, "ts", from / 1000, "dur", (to - from) / 1000);
}

/* Returns where it ends. Correcting a clock may have moved its start before `earliest`. */
static double print_part(FILE *stream, const analysis *found, size_t pid, const part *own,
                         double earliest) {
  static const char *const PHASES[] = {"computing", "communicating", "waiting", "communicating"};
  double edges[] = {own->began, own->began + own->computing, own->entered,
                    own->entered + own->waiting, own->left};
  for (int i = 0; i < 5; i++) earliest = edges[i] = fmax(earliest, round(edges[i] * 1e9));

  const step_record *step = own->record;
  const site_name *name = &found->rows[own->row].name;
  char *site = describe_site(name);
  json_t *whole = slice(pid, name->call, site, edges[0], edges[4]);
  free(site);
  json_object_set_new(
      whole, "args",
      json_pack("{sI sI sI sI sI}", "superstep", (json_int_t)step->serial, "bytes out",
                (json_int_t)step->bytes_out, "bytes in", (json_int_t)step->bytes_in, "calls out",
                (json_int_t)step->calls_out, "calls in", (json_int_t)step->calls_in));
  print_event(stream, ",", whole);
  for (int i = 0; i < 4; i++)
    if (edges[i] < edges[i + 1])
      print_event(stream, ",", slice(pid, "phase", PHASES[i], edges[i], edges[i + 1]));
  return earliest;
}

void print_trace(FILE *stream, const analysis *found) {
  const profile *run = found->run;
  print_event(stream, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[",
              name_event("process_name", 0, run->head.program));
  for (size_t pid = 0; pid < run->log_count; pid++) {
    char *name = formatted("process %zu", pid);
    print_event(stream, ",", name_event("thread_name", pid, name));
    free(name);
    const part *parts = found->processes[pid].parts;
    double reached = 0;
    for (const part *own = parts; own < parts + run->logs[pid].step_count; own++)
      if (own->weight > 0) reached = print_part(stream, found, pid, own, reached);
  }
  fputs("\n]}\n", stream);
}
