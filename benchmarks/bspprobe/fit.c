/* From the rounds' samples to the figures. */
#include "benchmarks/bspprobe/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond these, the figures are called doubtful. */
static const double MOST_SPREAD = 0.25, LEAST_R_SQUARED = 0.9, LEAST_CPU_SHARE = 0.75;
enum { LEAST_ROUNDS = 3 };

static int ascending(const void *a, const void *b) {
  const double left = *(const double *)a, right = *(const double *)b;
  return (left > right) - (left < right);
}

static double quantile(const double *sorted, int count, double share) {
  const double place = share * (count - 1), below = sorted[(int)place];
  return below + (place - floor(place)) * (sorted[(int)ceil(place)] - below);
}

figure summarise(const double *samples, int count) {
  double sorted[MAX_ROUNDS];
  memcpy(sorted, samples, (size_t)count * sizeof *sorted);
  qsort(sorted, (size_t)count, sizeof *sorted, ascending);
  return (figure){quantile(sorted, count, 0.5),
                  (quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25)) / 2};
}

/* A clock too coarse to see a timing must not make us divide by 0. */
static const double LEAST_TIME = 1e-12;

static double time_of(const point *at, int round) { return fmax(at->samples[round], LEAST_TIME); }

typedef struct {
  double l, g, r_squared;
} estimate;

/* The number of values of h that a fitted point stands for. */
static double weight_of(const point *at, const series *words) {
  const point *below = at[-1].fitted ? at - 1 : at,
              *above = at + 1 < words->points + words->count && at[1].fitted ? at + 1 : at;
  return (double)(above->traffic.h - below->traffic.h) / 2;
}

/* Least squares over every h in the range, as in BSPedupack's bspbench, but among the lines that do
 * not fall and whose l is at least the time of an empty superstep. */
static estimate fit_line(const series *words, int round) {
  const double empty = time_of(words->points, round);
  double sum = 0, sum_h = 0, sum_hh = 0, sum_t = 0, sum_ht = 0, sum_tt = 0;
  for (const point *at = words->points + 1; at < words->points + words->count; at++) {
    if (!at->fitted) continue;
    const double h = (double)at->traffic.h, t = time_of(at, round), weight = weight_of(at, words);
    sum += weight, sum_h += weight * h, sum_hh += weight * h * h;
    sum_t += weight * t, sum_ht += weight * h * t, sum_tt += weight * t * t;
  }
  double g = fmax((sum * sum_ht - sum_h * sum_t) / (sum * sum_hh - sum_h * sum_h), 0);
  double l = (sum_t - g * sum_h) / sum;
  if (l < empty) l = empty, g = fmax((sum_ht - l * sum_h) / sum_hh, 0);
  const double total = sum_tt - sum_t * sum_t / sum,
               residual = sum_tt - 2 * (l * sum_t + g * sum_ht) + l * l * sum + 2 * l * g * sum_h +
                          g * g * sum_hh;
  return (estimate){.l = l,
                    .g = g,
                    .r_squared =
                        total > 1e-9 * sum_tt ? fmin(fmax(1 - residual / total, 0), 1) : 0};
}

static double slope_of(const series *list, int round) {
  const point *first = list->points, *last = first + list->count - 1;
  return fmax(time_of(last, round) - time_of(first, round), 0) /
         (double)(last->traffic.h - first->traffic.h);
}

static double n_half_of(double g, double bulk) { return bulk > 0 ? fmax(g / bulk - 1, 0) : 0; }

static cost_curve as_curve(const series *list) {
  cost_curve curve = {.count = list->count};
  for (int i = 0; i < list->count; i++) {
    curve.points[i].h = (double)list->points[i].traffic.h;
    curve.points[i].seconds = list->points[i].seconds.value;
  }
  return curve;
}

static cost_curve by_call_size(const series *list) {
  cost_curve curve = as_curve(list);
  for (int i = 0; i < list->count; i++) {
    const double words = (double)list->points[i].traffic.call_words;
    curve.points[i].seconds *= words / curve.points[i].h;
    curve.points[i].h = words;
  }
  return curve;
}

static void add_curves(parameters *machine, const trial *each) {
  for (grain size = 0; size < GRAINS; size++)
    machine->curves[each->call][size] = as_curve(&each->by[size]);
  machine->calling[each->call] = by_call_size(&each->by[CALLING]);
}

/* From the curves, as bspprof predicts. */
static void check_predictions(trial *each, int p) {
  parameters own = {.machine.processes = each->shape == SHIFT ? 2 : p};
  add_curves(&own, each);
  series *checks = &each->by[CHECKS];
  for (point *at = checks->points; at < checks->points + checks->count; at++) {
    at->predicted = bspi_predict_seconds(&own, each->call, (double)at->traffic.h * WORD_BYTES,
                                         (double)most_transfers(at->traffic, p));
    each->miss = fmax(each->miss, fabs(at->predicted / fmax(at->seconds.value, LEAST_TIME) - 1));
  }
}

double relative_spread(figure measured) {
  return measured.value > 0 ? measured.spread / measured.value : 0;
}

/* Not by the spread of l: where a sync costs few words, a hundredth's change in g doubles it. */
static doubt doubt_about(const trial *each) {
  if (each->r_squared < LEAST_R_SQUARED) return NO_FIT;
  const figure empty = each->by[IN_WORDS].points->seconds;
  return fmax(relative_spread(empty), relative_spread(each->g)) > MOST_SPREAD ? NOISY : NO_DOUBT;
}

static void evaluate_trial(trial *each, int rounds, int p) {
  for (series *list = each->by; list < each->by + SERIES_COUNT; list++)
    for (point *at = list->points; at < list->points + list->count; at++)
      at->seconds = summarise(at->samples, rounds);

  /* A line through the points' medians would join moments at which the machine's speed differed. */
  double l[MAX_ROUNDS], g[MAX_ROUNDS], bulk[MAX_ROUNDS], n_half[MAX_ROUNDS], r_squared[MAX_ROUNDS];
  for (int round = 0; round < rounds; round++) {
    const estimate once = fit_line(&each->by[IN_WORDS], round);
    l[round] = once.l, g[round] = once.g, r_squared[round] = once.r_squared;
    bulk[round] = slope_of(&each->by[IN_BLOCKS], round);
    n_half[round] = n_half_of(g[round], bulk[round]);
  }
  each->l = summarise(l, rounds);
  each->g = summarise(g, rounds);
  each->bulk_g = summarise(bulk, rounds);
  each->n_half =
      (figure){n_half_of(each->g.value, each->bulk_g.value), summarise(n_half, rounds).spread};
  each->r_squared = summarise(r_squared, rounds).value;
  each->doubted = doubt_about(each);
  check_predictions(each, p);
}

void evaluate(survey *found) {
  found->r = summarise(found->flop_rates, found->rounds);
  for (int i = 0; i < found->trial_count; i++)
    evaluate_trial(&found->trials[i], found->rounds, found->machine.processes);
}

const char *const doubt_names[DOUBT_COUNT] = {"", "noisy", "no fit"};

static bool is_doubted_as(const survey *found, doubt reason) {
  for (int i = 0; i < found->trial_count; i++)
    if (found->trials[i].doubted == reason) return true;
  return false;
}

static const char CROWDED[] =
    "There are more processes than cores, so g and l measure the wait for "
    "a core, and say nothing of a machine with a core for each.";
static const char FEW_ROUNDS[] =
    "There was time for too few rounds to tell the spread. Raise --seconds.";

static const char DISTURBED[] = "Other programs had the cores for part of the time. The medians "
                                "leave out short pauses, but long supersteps seem too slow.";

static bool was_disturbed(const survey *found) {
  return !found->crowded && found->cpu_share < LEAST_CPU_SHARE;
}

warnings warnings_about(const survey *found) {
  warnings list = {0};
  if (found->crowded) list.texts[list.count++] = CROWDED;
  if (was_disturbed(found)) list.texts[list.count++] = DISTURBED;
  if (found->rounds < LEAST_ROUNDS) list.texts[list.count++] = FEW_ROUNDS;
  if (found->trials_left_out)
    list.texts[list.count++] = "There was no time for some calls and patterns. Raise --seconds.";
  if (is_doubted_as(found, NOISY))
    list.texts[list.count++] =
        "noisy: the times changed by over 25% between rounds. Other programs "
        "were running, or the processes moved between cores.";
  if (is_doubted_as(found, NO_FIT))
    list.texts[list.count++] = "no fit: the times do not lie on a line, so that g and l mean "
                               "little.";
  return list;
}

parameters as_parameters(const survey *found) {
  const trial *puts = found->trials;
  parameters machine = {.machine = found->machine,
                        .r = found->r.value,
                        .l = puts->l.value,
                        .g = puts->g.value,
                        .n_half = puts->n_half.value};
  for (int i = 0; i < found->trial_count; i++)
    if (found->trials[i].shape == TOTAL) add_curves(&machine, &found->trials[i]);
  snprintf(machine.doubt, sizeof machine.doubt, "%s",
           found->crowded                 ? "there were more processes than cores"
           : was_disturbed(found)         ? "other programs were using the cores"
           : found->rounds < LEAST_ROUNDS ? "there were too few rounds"
           : puts->doubted == NO_FIT      ? "the times did not lie on a line"
           : puts->doubted == NOISY       ? "the times changed by over 25% between rounds"
                                          : "");
  return machine;
}
