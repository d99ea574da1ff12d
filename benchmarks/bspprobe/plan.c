#include "benchmarks/bspprobe/plan.h"

#include "support/memory.h"

#include <math.h>
#include <string.h>

enum {
  LARGE_H = 1 << 17,      /* the points above this take most of the time */
  MOST_JUMP_SHARE = 8192, /* of h, for one partner */
  BISECTIONS = 5
};
/* What the time rises by, beyond its former slope. */
static const double LEAST_JUMP = 0.2;

/* Neither their sizes nor their calls' sizes are among those of the curves. */
static const struct {
  size_t h, call_words;
} CHECK_SIZES[] = {{12, 1},   {80, 1},     {700, 1},     {1500, 1},      {1500, 5},
                   {6000, 1}, {6000, 100}, {50000, 700}, {750000, 25000}};

static void plan_point(trial *planned, int in_series, size_t h, size_t call_words, bool fitted) {
  /* Only a total exchange is saved for predictions. */
  if (h > LARGE_H && planned->shape != TOTAL && in_series != IN_BLOCKS) return;
  series *list = &planned->by[in_series];
  const bool pulled = planned->call == BY_GET || planned->call == BY_HPGET;
  list->points[list->planned++] = (point){.traffic = {planned->shape, h, call_words, pulled},
                                          .without_sync = in_series == CALLING,
                                          .fitted = fitted};
}

/* The points are closer at the far end of the line, on which it depends most. */
static size_t step_in_words(size_t h, size_t small_h) {
  if (h < 32 || h >= small_h) return h;
  if (h >= small_h / 4) return small_h / 8;
  return h % 3 ? h / 2 : h / 3; /* 32, 48, 64, 96, ... */
}

void plan_trial(trial *planned, size_t p, size_t small_h, size_t max_h) {
  /* Below p words, a total exchange does not yet reach all partners. */
  const size_t first_fitted = smaller(p, small_h / 8);
  plan_point(planned, IN_WORDS, 0, 1, false);
  for (size_t h = 1; h <= smaller(max_h, MAX_CALLS); h += step_in_words(h, small_h))
    plan_point(planned, IN_WORDS, h, 1, h >= first_fitted && h <= small_h);
  for (grain size = IN_TINY_CALLS; size < IN_BLOCKS; size++) {
    const size_t words = WORDS_IN_A_CALL[size];
    const size_t most =
        size == IN_LONG_CALLS ? max_h : smaller(MAX_CALLS * words, 4 * (size_t)LARGE_H);
    for (size_t h = words; h <= smaller(max_h, most); h *= 2)
      plan_point(planned, (int)size, h, words, false);
  }
  for (size_t h = 1; h <= max_h; h *= 2) plan_point(planned, IN_BLOCKS, h, WHOLE_SHARE, false);
  for (size_t i = 0; i < sizeof CHECK_SIZES / sizeof *CHECK_SIZES; i++)
    if (CHECK_SIZES[i].h <= max_h)
      plan_point(planned, CHECKS, CHECK_SIZES[i].h, CHECK_SIZES[i].call_words, false);
  for (grain size = IN_WORDS; size < IN_LONG_CALLS && planned->shape == TOTAL; size++)
    plan_point(planned, CALLING, small_h, WORDS_IN_A_CALL[size], false);
}

typedef struct {
  size_t h;
  double seconds;
} reading;

typedef struct {
  stopwatch *timer;
  const void *context;
  transfer_kind call;
  relation traffic;
} search;

static reading read_at(search along, size_t h) {
  along.traffic.h = h;
  return (reading){h, along.timer(along.context, along.call, along.traffic)};
}

static double slope(reading from, reading to) {
  return (to.seconds - from.seconds) / (double)(to.h - from.h);
}

static void narrow(search along, reading *below, reading *above) {
  for (int i = 0; i < BISECTIONS && above->h - below->h > 1; i++) {
    const reading middle = read_at(along, (below->h + above->h) / 2);
    *(slope(*below, middle) > slope(middle, *above) ? above : below) = middle;
  }
}

/* Returns the new index of the point that was at `index`. */
static int insert_before(series *list, int index, size_t h) {
  point *at = &list->points[index];
  if (h == at[-1].traffic.h || h == at->traffic.h) return index;
  memmove(at + 1, at, (size_t)(list->planned++ - index) * sizeof *at);
  at->traffic.h = h;
  at->fitted &= at[-1].fitted;
  return index + 1;
}

static void bracket_in(series *list, search along, size_t most_h) {
  reading former = read_at(along, list->points->traffic.h);
  double former_slope = 0;
  for (int i = 1; i < list->planned && list->points[i].traffic.h <= most_h; i++) {
    const reading next = read_at(along, list->points[i].traffic.h);
    const double new_slope = slope(former, next);
    if ((new_slope - former_slope) * (double)(next.h - former.h) > LEAST_JUMP * former.seconds &&
        list->planned + 2 <= MAX_CURVE_POINTS) {
      reading below = former, above = next;
      narrow(along, &below, &above);
      i = insert_before(list, insert_before(list, i, below.h), above.h);
    }
    former_slope = fmax(fmin(new_slope, next.seconds / (double)next.h), 0);
    former = next;
  }
}

void bracket_jumps(trial *planned, size_t p, stopwatch *timer, const void *context) {
  for (series *list = planned->by; list < planned->by + GRAINS; list++)
    if (list->planned)
      bracket_in(list, (search){timer, context, planned->call, list->points->traffic},
                 smaller(MOST_JUMP_SHARE * larger(p - 1, 1), LARGE_H));
}
