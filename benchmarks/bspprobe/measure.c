/* What is timed, and how often. A round times every point once, so a machine that changes its speed
 * affects all points alike, and the rounds show how much. */
#include "benchmarks/bspprobe/probe.h"
#include "benchmarks/bspprobe/progress.h"
#include "benchmarks/bspprobe/workload.h"

#include <bspx.h>
#include <math.h>

enum {
  SETTLING_POINTS = 8,
  SMALL_H = 2048,            /* the line is fitted up to here, as BSPedupack's is */
  MAX_WORD_CALLS = 1 << 16,  /* in a superstep */
  DEFAULT_MAX_H = 2 << 20,   /* 16 MiB */
  WORDS_ON_A_HOST = 32 << 20 /* the default keeps the sum of h over a host's processes below this */
};

/* Shares of the time allowed. */
static const double A_TIMING = 5e-5, SMALL_CALIBRATION = 1.0 / 6, LARGE_CALIBRATION = 1.0 / 6;

/* Neither their sizes nor their calls' sizes are among those of the curves. */
static const struct {
  size_t h, call_words;
} CHECK_SIZES[] = {{12, 1},   {80, 1},     {700, 1},     {1500, 1},      {1500, 5},
                   {6000, 1}, {6000, 100}, {50000, 700}, {750000, 25000}};

typedef struct {
  survey *found;
  double seconds; /* allowed */
  size_t small_h;
  /* Small points go trial by trial, so that one line comes from one moment. Large ones go size by
   * size, so that the library's tables grow once in a round. */
  struct {
    transfer_kind call;
    point *timed;
  } order[MAX_TRIALS * SERIES_COUNT * MAX_CURVE_POINTS];
  int count;
} schedule;

/* Process 0's clock decides for all. */
static double agreed(double value) {
  bspx_broadcast(0, &value, &value, sizeof value);
  return value;
}

static void plan_point(trial *planned, int in_series, size_t h, size_t call_words, bool fitted) {
  series *list = &planned->by[in_series];
  const bool pulled = planned->call == BY_GET || planned->call == BY_HPGET;
  list->points[list->planned++] =
      (point){.traffic = {planned->shape, h, call_words, pulled}, .fitted = fitted};
}

/* The points are closer where transports have their thresholds, and at the far end of the line,
 * on which it depends most. */
static size_t step_after(size_t h, size_t small_h) {
  if (h < 32 || h >= small_h) return h;
  if (h >= small_h / 4) return small_h / 8;
  return h % 3 ? h / 2 : h / 3; /* 32, 48, 64, 96, ... */
}

static void plan_trial(trial *planned, size_t small_h, size_t max_h) {
  /* Below p words, a total exchange does not yet reach all partners. */
  const size_t p = (size_t)bsp_nprocs(), first_fitted = p < small_h / 8 ? p : small_h / 8;
  plan_point(planned, IN_WORDS, 0, 1, false);
  for (size_t h = 1; h <= max_h && h <= MAX_WORD_CALLS; h += step_after(h, small_h))
    plan_point(planned, IN_WORDS, h, 1, h >= first_fitted && h <= small_h);
  for (size_t h = SHORT_CALL_WORDS; h <= max_h && h / SHORT_CALL_WORDS <= MAX_WORD_CALLS; h *= 4)
    plan_point(planned, IN_SHORT_CALLS, h, SHORT_CALL_WORDS, false);
  for (size_t h = 2 * (size_t)LONG_CALL_WORDS; h <= max_h; h *= 4)
    plan_point(planned, IN_LONG_CALLS, h, LONG_CALL_WORDS, false);
  for (size_t h = 1; h <= max_h; h *= 2) plan_point(planned, IN_BLOCKS, h, WHOLE_SHARE, false);
  for (size_t i = 0; i < sizeof CHECK_SIZES / sizeof *CHECK_SIZES; i++)
    if (CHECK_SIZES[i].h <= max_h)
      plan_point(planned, CHECKS, CHECK_SIZES[i].h, CHECK_SIZES[i].call_words, false);
}

static void open_workload_for(const survey *found) {
  size_t words = 1, transfers = 1;
  for (const trial *each = found->trials; each < found->trials + found->trial_count; each++)
    for (const series *list = each->by; list < each->by + SERIES_COUNT; list++)
      for (const point *at = list->points; at < list->points + list->planned; at++) {
        const size_t area = area_words(at->traffic, bsp_nprocs()),
                     calls = most_transfers(at->traffic, bsp_nprocs());
        if (area > words) words = area;
        if (calls > transfers) transfers = calls;
      }
  open_workload(words, transfers);
}

/* Enters a trial's points up to `h` in the schedule, each with enough repeats to be timed. */
static void calibrate_up_to(schedule *plan, trial *each, size_t h) {
  for (series *list = each->by; list < each->by + SERIES_COUNT; list++)
    for (; list->count < list->planned && list->points[list->count].traffic.h <= h; list->count++) {
      point *at = &list->points[list->count];
      /* The lesser of two, since an interruption would make this point seem dear. */
      double step = time_relation(each->call, at->traffic, 1);
      step = agreed(fmin(step, time_relation(each->call, at->traffic, 1)));
      at->repeats = (int)ceil(A_TIMING * plan->seconds / fmax(step, 50e-9));
      plan->order[plan->count].call = each->call;
      plan->order[plan->count++].timed = at;
    }
}

static void report(const schedule *plan, const char *activity) {
  show_progress(plan->found->machine.transport, activity, bsp_time() / plan->seconds);
}

/* On a slow machine, the last trials and the largest sizes give way to the time limit. */
static void calibrate(schedule *plan) {
  survey *found = plan->found;
  const double start = bsp_time();
  int kept = 0;
  do {
    report(plan, "warming up");
    calibrate_up_to(plan, &found->trials[kept++], plan->small_h);
  } while (kept < found->trial_count &&
           agreed(bsp_time() - start) < SMALL_CALIBRATION * plan->seconds);
  found->trials_left_out = found->trial_count - kept;
  found->trial_count = kept;

  size_t h = plan->small_h;
  for (double last = 0, spent = 0; 2 * h <= found->max_h; h *= 2, spent += last) {
    /* A round costs about half of what its calibration does, and each size twice the last. */
    if (spent + 2 * last > LARGE_CALIBRATION * plan->seconds) break;
    report(plan, "warming up");
    const double before = bsp_time();
    for (int i = 0; i < kept; i++) calibrate_up_to(plan, &found->trials[i], 2 * h);
    last = agreed(bsp_time() - before);
  }
  found->max_h = h;
}

static void run_round(schedule *plan) {
  survey *found = plan->found;
  const double rate = measure_flop_rate() / bsp_nprocs();
  bspx_allreduce(&rate, &found->flop_rates[found->rounds], 1, BSPX_DOUBLE, BSPX_SUM);
  /* Soon after the last round's large supersteps, the library gives their memory back. */
  for (int i = 0; i < SETTLING_POINTS; i++)
    time_relation(plan->order[i].call, plan->order[i].timed->traffic,
                  plan->order[i].timed->repeats);
  for (int i = 0; i < plan->count; i++) {
    point *at = plan->order[i].timed;
    at->samples[found->rounds] = time_relation(plan->order[i].call, at->traffic, at->repeats);
  }
  found->rounds++;
}

static void note_machine(survey *found) {
  const bspx_machine machine = bspx_get_machine();
  snprintf(found->machine.host, sizeof found->machine.host, "%s", machine.host);
  snprintf(found->machine.transport, sizeof found->machine.transport, "%s", machine.transport);
  found->machine.processes = machine.nprocs;
  found->machine.hosts = machine.hosts;
  found->crowded = machine.crowded;
}

static size_t power_of_two_within(size_t value, size_t least, size_t most) {
  size_t power = least;
  while (2 * power <= value && 2 * power <= most) power *= 2;
  return power;
}

void measure(const request *asked, survey *found) {
  note_machine(found);
  const size_t p = (size_t)bsp_nprocs(), hosts = (size_t)found->machine.hosts;
  const size_t small_h = power_of_two_within(32 * p, SMALL_H, MAX_WORD_CALLS);
  found->max_h = asked->max_h
                     ? power_of_two_within(asked->max_h, small_h, SIZE_MAX)
                     : power_of_two_within(WORDS_ON_A_HOST * hosts / p, small_h, DEFAULT_MAX_H);
  for (pattern shape = 0; shape < PATTERN_COUNT; shape++)
    for (transfer_kind call = 0; call < TRANSFER_KINDS; call++) {
      if (!asked->wanted[call][shape]) continue;
      trial *added = &found->trials[found->trial_count++];
      added->call = call;
      added->shape = shape;
      plan_trial(added, small_h, found->max_h);
    }

  open_workload_for(found);
  schedule plan = {.found = found, .seconds = asked->seconds, .small_h = small_h};
  calibrate(&plan);
  const double begun = bsp_time(), cpu_begun = bsp_cputime();
  double next_end;
  do {
    report(&plan, "measuring");
    const double start = bsp_time();
    run_round(&plan);
    next_end = agreed(2 * bsp_time() - start);
  } while (found->rounds < MAX_ROUNDS && next_end < plan.seconds);
  const double cpu_share = (bsp_cputime() - cpu_begun) / (bsp_time() - begun);
  bspx_allreduce(&cpu_share, &found->cpu_share, 1, BSPX_DOUBLE, BSPX_MAX);
  close_workload();
  clear_progress();
  found->seconds = bsp_time();
}
