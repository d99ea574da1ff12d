/* The page's timeline. Short supersteps are merged, so that its size is bounded. */
#include "tools/bspprof/outputs.h"

#include <math.h>

enum { SPANS_IN_ALL = 60000, FEWEST_SPANS = 100 };

/* Consecutive supersteps of one process. The times are those of the kept ones, weighted. */
typedef struct {
  double began, ended;
  uint64_t first, end; /* serial numbers */
  double computing, waiting, communicating;
  const part *heaviest; /* NULL if none was kept */
} span;

static double heft(const part *own) { return own->weight * (own->left - own->began); }

static void add_part(span *open, const part *own) {
  open->ended = own->left;
  open->end = own->record->serial + 1;
  open->computing += own->weight * own->computing;
  open->waiting += own->weight * own->waiting;
  open->communicating += own->weight * own->communicating;
  if (!open->heaviest || heft(own) > heft(open->heaviest)) open->heaviest = own;
}

static json_t *whole(double number) {
  return json_integer((json_int_t)fmin(fmax(round(number), -1), 1e18));
}

/* Appends the fields that profile.js names, if the span has any supersteps, and begins the next. */
static void close_span(json_t *spans, span *open) {
  double all = open->computing + open->waiting + open->communicating;
  double per_mille = all > 0 ? 1000 / all : 0;
  const part *own = open->heaviest;
  const step_record *alone = own && open->end - open->first == 1 ? own->record : NULL;
  double fields[] = {open->began * 1e9,
                     (open->ended - open->began) * 1e9,
                     (double)open->first,
                     (double)(open->end - open->first),
                     own ? (double)own->row : -1,
                     open->computing * per_mille,
                     open->waiting * per_mille,
                     alone ? (double)alone->bytes_out : 0,
                     alone ? (double)alone->bytes_in : 0};
  for (size_t i = 0; open->end > open->first && i < sizeof fields / sizeof *fields; i++)
    json_array_append_new(spans, whole(fields[i]));
  *open = (span){.began = open->ended, .ended = open->ended, .first = open->end, .end = open->end};
}

static json_t *spans_of(const process_log *log, const process_view *view, size_t most) {
  json_t *spans = json_array();
  if (!log->head) return spans;
  /* Where supersteps were dropped, a span needs a few of the sample to stand for them. */
  double shortest = log->head->level ? ldexp(2e-9, (int)log->head->level) : 0;
  if (log->step_count > most) shortest = fmax(shortest, (view->ended - view->began) / (double)most);
  span open = {.began = view->began, .ended = view->began};
  for (const part *own = view->parts; own < view->parts + log->step_count; own++) {
    if (own->weight == 0) continue;
    if (own->left - own->began >= shortest) {
      if (open.end < own->record->serial) open.ended = own->began, open.end = own->record->serial;
      close_span(spans, &open);
    }
    if (open.first == own->record->serial) open.began = own->began;
    add_part(&open, own);
    if (open.ended - open.began >= shortest) close_span(spans, &open);
  }
  open.ended = view->ended;
  open.end = log->head->supersteps;
  close_span(spans, &open);
  return spans;
}

json_t *timeline_data(const analysis *found) {
  json_t *processes = json_array();
  const profile *run = found->run;
  for (size_t pid = 0; pid < run->log_count; pid++)
    json_array_append_new(processes, spans_of(&run->logs[pid], &found->processes[pid],
                                              larger(SPANS_IN_ALL / run->log_count, FEWEST_SPANS)));
  return processes;
}
