/* How often the points are timed. A round times every point once, so a machine that changes its
 * speed affects all points alike, and the rounds show how much. */
#include "benchmarks/bspprobe/plan.h"
#include "benchmarks/bspprobe/progress.h"
#include "benchmarks/bspprobe/workload.h"

#include <bspx.h>
#include <math.h>

enum {
  SETTLING_POINTS = 8,
  SMALL_H = 2048,            /* the line is fitted up to here, as BSPedupack's is */
  DEFAULT_MAX_H = 2 << 20,   /* 16 MiB */
  WORDS_ON_A_HOST = 32 << 20 /* the default keeps the sum of h over a host's processes below this */
};

/* Shares of the time allowed. */
static const double A_TIMING = 2e-5, SMALL_CALIBRATION = 1.0 / 6, LARGE_CALIBRATION = 1.0 / 6;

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

static int repeats_for(const schedule *plan, transfer_kind call, relation traffic) {
  double step = agreed(time_relation(call, traffic, 1, false));
  /* The lesser of two, since an interruption would make a small point seem dear. */
  if (traffic.h <= MAX_CALLS && !plan->found->crowded)
    step = agreed(fmin(step, time_relation(call, traffic, 1, false)));
  return (int)ceil(A_TIMING * plan->seconds / fmax(step, 50e-9));
}

static double time_once(const void *plan, transfer_kind call, relation traffic) {
  return agreed(time_relation(call, traffic, repeats_for(plan, call, traffic), false));
}

/* Enters a trial's points up to `h` in the schedule, each with enough repeats to be timed. */
static void calibrate_up_to(schedule *plan, trial *each, size_t h) {
  for (series *list = each->by; list < each->by + SERIES_COUNT; list++)
    for (; list->count < list->planned && list->points[list->count].traffic.h <= h; list->count++) {
      point *at = &list->points[list->count];
      at->repeats = repeats_for(plan, each->call, at->traffic);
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
    trial *each = &found->trials[kept++];
    if (!found->crowded) bracket_jumps(each, (size_t)bsp_nprocs(), time_once, plan);
    calibrate_up_to(plan, each, plan->small_h);
  } while (kept < found->trial_count &&
           agreed(bsp_time() - start) < SMALL_CALIBRATION * plan->seconds);
  found->trials_left_out = found->trial_count - kept;
  found->trial_count = kept;

  size_t h = plan->small_h;
  const double overrun = fmax(agreed(bsp_time() - start) - SMALL_CALIBRATION * plan->seconds, 0);
  for (double last = 0, spent = overrun; 2 * h <= found->max_h; h *= 2, spent += last) {
    /* A round costs about what its calibration does, and each size twice the last. */
    if (spent + 2 * last > LARGE_CALIBRATION * plan->seconds) break;
    report(plan, "warming up");
    const double before = bsp_time();
    for (int i = 0; i < kept; i++) calibrate_up_to(plan, &found->trials[i], 2 * h);
    last = agreed(bsp_time() - before);
  }
  found->max_h = h;
}

static double time_point(const schedule *plan, int index) {
  const point *at = plan->order[index].timed;
  return time_relation(plan->order[index].call, at->traffic, at->repeats, at->without_sync);
}

static void run_round(schedule *plan) {
  survey *found = plan->found;
  const double rate = measure_flop_rate() / bsp_nprocs();
  bspx_allreduce(&rate, &found->flop_rates[found->rounds], 1, BSPX_DOUBLE, BSPX_SUM);
  /* Soon after the last round's large supersteps, the library gives their memory back. */
  for (int i = 0; i < SETTLING_POINTS; i++) time_point(plan, i);
  for (int i = 0; i < plan->count; i++)
    plan->order[i].timed->samples[found->rounds] = time_point(plan, i);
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
  const size_t small_h = power_of_two_within(32 * p, SMALL_H, MAX_CALLS);
  found->max_h = asked->max_h
                     ? power_of_two_within(asked->max_h, small_h, SIZE_MAX)
                     : power_of_two_within(WORDS_ON_A_HOST * hosts / p, small_h, DEFAULT_MAX_H);
  for (pattern shape = 0; shape < PATTERN_COUNT; shape++)
    for (transfer_kind call = 0; call < TRANSFER_KINDS; call++) {
      if (!asked->wanted[call][shape]) continue;
      trial *added = &found->trials[found->trial_count++];
      added->call = call;
      added->shape = shape;
      plan_trial(added, p, small_h, found->max_h);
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
