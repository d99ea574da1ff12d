/* What bspprobe is asked for, and what it finds. Times are seconds, and sizes are words. */
#ifndef BSPPROBE_PROBE_H
#define BSPPROBE_PROBE_H

#include "benchmarks/bspprobe/relation.h"
#include "support/parameters.h"

enum { MAX_ROUNDS = 101, MAX_TRIALS = TRANSFER_KINDS * PATTERN_COUNT, MAX_TRANSPORTS = 8 };

/* Plain data, because process 0 sends it to the others. */
typedef struct {
  bool wanted[TRANSFER_KINDS][PATTERN_COUNT];
  size_t max_h; /* 0 for the default */
  double seconds;
} request;

/* The spread is half the distance between the quartiles of the rounds. */
typedef struct {
  double value, spread;
} figure;

/* One h-relation, timed once in each round. */
typedef struct {
  relation traffic;
  bool without_sync;
  int repeats; /* supersteps in a timing */
  double samples[MAX_ROUNDS];
  figure seconds;
  bool fitted;      /* by the line h g + l; those that are lie side by side */
  double predicted; /* for a check */
} point;

typedef struct {
  int count; /* of those that were timed, which come first */
  int planned;
  point points[MAX_CURVE_POINTS];
} series;

/* After a series for each grain come one that only tests the predictions, and one whose times leave
 * out the sync. */
enum { CHECKS = GRAINS, CALLING, SERIES_COUNT };

typedef enum { NO_DOUBT, NOISY, NO_FIT, DOUBT_COUNT } doubt;

/* One kind of call in one pattern. */
typedef struct {
  transfer_kind call;
  pattern shape;
  series by[SERIES_COUNT];
  figure l, g, bulk_g, n_half;
  double r_squared;
  double miss; /* the worst check's error, as a share of its time */
  doubt doubted;
} trial;

/* One section, and so one transport. */
typedef struct {
  machine_key machine;
  bool crowded;
  int rounds;
  double cpu_share; /* of the rounds' time, on the process that had most */
  double seconds;
  size_t max_h;
  double flop_rates[MAX_ROUNDS];
  figure r;
  int trial_count, trials_left_out;
  /* The first is puts in a total exchange, and gives the machine's g and l. */
  trial trials[MAX_TRIALS];
} survey;

/* Collective. Only process 0's `found` has the times. */
void measure(const request *asked, survey *found);

#endif
