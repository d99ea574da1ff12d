/* bspprobe's h-relations, and its fits on made-up times. */
#include "tests/probe/units.h"

#include "benchmarks/bspprobe/fit.h"
#include "benchmarks/bspprobe/plan.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_P = 9, MOST_H = 1000 };

typedef struct {
  size_t words[MOST_P][MOST_P]; /* from, to */
  size_t out[MOST_P], in[MOST_P];
} traffic_matrix;

/* Also fails if two calls write one word, or one goes beyond the area or names its own process. */
static traffic_matrix traffic_of(relation wanted, int p) {
  static transfer calls[MOST_H];
  bool written[MOST_P][2 * MOST_H] = {{false}}, valid = true;
  traffic_matrix seen = {0};
  for (int pid = 0; pid < p; pid++) {
    const size_t count = plan_relation(wanted, p, pid, calls);
    valid &= count <= most_transfers(wanted, p);
    for (const transfer *call = calls; call < calls + count; call++) {
      const int from = wanted.pulled ? call->partner : pid,
                to = wanted.pulled ? pid : call->partner;
      valid &= (from != to || p == 1) && call->words > 0 && call->from <= call->to &&
               call->to + call->words <= area_words(wanted, p);
      for (size_t word = call->to; word < call->to + call->words; word++) {
        valid &= !written[to][word];
        written[to][word] = true;
      }
      seen.words[from][to] += call->words;
      seen.out[from] += call->words;
      seen.in[to] += call->words;
    }
  }
  ck_assert(valid);
  return seen;
}

static bool is_h_relation(relation wanted, int p) {
  const traffic_matrix seen = traffic_of(wanted, p);
  if (p > 1 && wanted.shape == ONE_TO_ALL) return seen.out[0] == wanted.h && !seen.in[0];
  if (p > 1 && wanted.shape == ALL_TO_ONE) return seen.in[0] == wanted.h && !seen.out[0];
  for (int pid = 0; pid < p; pid++)
    if (seen.out[pid] != wanted.h || seen.in[pid] != wanted.h) return false;
  return true;
}

START_TEST(every_pattern_is_an_h_relation) {
  static const size_t HS[] = {0, 1, 5, 64, MOST_H}, CALL_WORDS[] = {WHOLE_SHARE, 1, 7};
  for (int p = 1; p <= MOST_P; p++)
    for (int i = 0; i < COUNT_OF(HS); i++)
      for (int j = 0; j < 2 * COUNT_OF(CALL_WORDS); j++)
        ck_assert(is_h_relation((relation){(pattern)_i, HS[i], CALL_WORDS[j / 2], j % 2}, p));
}
END_TEST

START_TEST(patterns_have_their_shapes) {
  const bool pulled = _i;
  const traffic_matrix total = traffic_of((relation){TOTAL, 400, 1, pulled}, 5),
                       shift = traffic_of((relation){SHIFT, 400, 1, pulled}, 5),
                       spread = traffic_of((relation){ONE_TO_ALL, 400, WHOLE_SHARE, pulled}, 5),
                       drawn = traffic_of((relation){RANDOM, 400, 1, pulled}, 5);
  ck_assert(total.words[3][0] == 100 && total.words[3][2] == 100);
  ck_assert(shift.words[3][4] == 400 && shift.words[4][0] == 400);
  ck_assert(spread.words[0][1] == 100 && spread.words[0][4] == 100);
  ck_assert(drawn.words[3][0] > 50 && memcmp(&drawn, &total, sizeof total) != 0);
}
END_TEST

/* ---- Plans ---- */

enum { THRESHOLD = 1400 };

static double with_threshold(const void *context, transfer_kind call, relation traffic) {
  (void)context, (void)call;
  return 1e-6 + 1e-9 * (double)traffic.h + (traffic.h > THRESHOLD ? 3e-6 : 0);
}

static double erratic(const void *context, transfer_kind call, relation traffic) {
  (void)context, (void)call;
  return 1e-6 * (double)(1 + hash_word(1, traffic.h) % 100);
}

static const trial *planned_with(stopwatch *timer, size_t p, size_t small_h, size_t max_h) {
  static trial made;
  made = (trial){0};
  plan_trial(&made, p, small_h, max_h);
  bracket_jumps(&made, p, timer, NULL);
  return &made;
}

START_TEST(a_jump_gets_a_point_on_either_side) {
  const series *list = &planned_with(with_threshold, 2, 2048, 1 << 21)->by[_i];
  const point *above = list->points;
  while (above->traffic.h <= THRESHOLD) above++;
  ck_assert(above->traffic.h - above[-1].traffic.h <= 32);
  ck_assert(above->fitted == (_i == IN_WORDS) && above[-1].fitted == above->fitted);
}
END_TEST

START_TEST(the_largest_plan_fits_and_ascends) {
  const trial *made = planned_with(erratic, 4096, MAX_CALLS, (1 << 30) / WORD_BYTES);
  for (const series *list = made->by; list < made->by + GRAINS; list++) {
    ck_assert(list->planned >= 2 && list->planned <= MAX_CURVE_POINTS);
    for (int i = 1; i < list->planned; i++)
      ck_assert(list->points[i - 1].traffic.h < list->points[i].traffic.h);
  }
}
END_TEST

/* ---- Fits ---- */

typedef double timing(double h, int round);

static void add_point(series *list, relation traffic, bool fitted, timing *seconds, double scale) {
  point *added = &list->points[list->count++];
  *added = (point){.traffic = traffic, .fitted = fitted};
  for (int round = 0; round < MAX_ROUNDS; round++)
    added->samples[round] = seconds((double)traffic.h * scale, round);
}

/* A word in a block costs a tenth of one on its own, and the check takes as long as 1.25 of it. */
static survey *survey_of(timing *seconds) {
  static survey made;
  made = (survey){.machine.processes = 2, .cpu_share = 1, .rounds = 9, .trial_count = 1};
  series *by = made.trials->by;
  add_point(&by[IN_WORDS], (relation){.call_words = 1}, false, seconds, 1);
  for (size_t h = 1; h <= 2048; h *= 2) {
    add_point(&by[IN_WORDS], (relation){.h = h, .call_words = 1}, h > 1, seconds, 1);
    add_point(&by[IN_BLOCKS], (relation){.h = h}, false, seconds, 0.1);
  }
  add_point(&by[CHECKS], (relation){.h = 1000, .call_words = 1}, false, seconds, 1.25);
  evaluate(&made);
  return &made;
}

static double straight(double h, int round) { return (void)round, 1e-6 + 5e-9 * h; }
static double interrupted(double h, int round) { return straight(h, 0) + (round == 4 ? 4e-3 : 0); }
static double two_speeds(double h, int round) { return straight(h, 0) * (round % 2 ? 3 : 1); }
static double convex(double h, int round) { return straight(h, round) + 1e-11 * h * h; }
static double falling(double h, int round) { return (void)round, 1e-3 - 1e-7 * h; }
static double level(double h, int round) { return (void)h, (void)round, 4e-3; }
static double unseen(double h, int round) { return (void)h, (void)round, 0; }

static bool warns_of(const survey *found, const char *text) {
  const warnings list = warnings_about(found);
  for (int i = 0; i < list.count; i++)
    if (strstr(list.texts[i], text)) return true;
  return false;
}

START_TEST(a_line_is_found_whatever_one_round_suffers) {
  const survey *found = survey_of(_i ? interrupted : straight);
  const trial *fit = found->trials;
  assert_close(fit->l.value, 1e-6);
  assert_close(fit->g.value, 5e-9);
  assert_close(fit->bulk_g.value, 5e-10);
  assert_close(fit->n_half.value, 9);
  assert_close(fit->r_squared, 1);
  assert_close(fit->miss, 1 - 6 / 7.25);
  ck_assert(relative_spread(fit->g) < 1e-6 && !warnings_about(found).count);
  ck_assert_str_eq(as_parameters(found).doubt, "");
}
END_TEST

START_TEST(a_change_of_speed_is_called_noise) {
  const survey *found = survey_of(two_speeds);
  assert_close(found->trials->g.value, 5e-9);
  assert_close(found->trials->g.spread, 5e-9);
  ck_assert(warns_of(found, "noisy") && *as_parameters(found).doubt);
}
END_TEST

START_TEST(l_is_at_least_an_empty_superstep) {
  const trial *fit = survey_of(convex)->trials;
  assert_close(fit->l.value, 1e-6);
  ck_assert(fit->g.value > 5e-9 && fit->r_squared < 0.99);
}
END_TEST

START_TEST(senseless_times_give_no_fit_and_nothing_negative) {
  timing *const SENSELESS[] = {falling, level, unseen};
  const survey *found = survey_of(SENSELESS[_i]);
  const trial *fit = found->trials;
  ck_assert(fit->l.value > 0 && fit->g.value >= 0 && fit->bulk_g.value >= 0);
  ck_assert(fit->n_half.value >= 0 && fit->r_squared >= 0 && fit->miss >= 0);
  ck_assert(warns_of(found, "no fit") && *as_parameters(found).doubt);
}
END_TEST

START_TEST(bad_conditions_are_named) {
  survey *found = survey_of(straight);
  found->cpu_share = 0.5;
  ck_assert(warns_of(found, "Other programs"));
  found->crowded = true;
  ck_assert(warns_of(found, "more processes than cores") && !warns_of(found, "Other programs"));
  found->rounds = 2;
  found->trials_left_out = 1;
  ck_assert(warns_of(found, "too few rounds") && warns_of(found, "some calls and patterns"));
}
END_TEST

int main(void) {
  TCase *cases = tcase_create("probe");
  tcase_set_timeout(cases, 60);
  tcase_add_loop_test(cases, every_pattern_is_an_h_relation, 0, PATTERN_COUNT);
  tcase_add_loop_test(cases, patterns_have_their_shapes, 0, 2);
  tcase_add_loop_test(cases, a_jump_gets_a_point_on_either_side, IN_WORDS, IN_LONG_CALLS);
  tcase_add_test(cases, the_largest_plan_fits_and_ascends);
  tcase_add_loop_test(cases, a_line_is_found_whatever_one_round_suffers, 0, 2);
  tcase_add_test(cases, a_change_of_speed_is_called_noise);
  tcase_add_test(cases, l_is_at_least_an_empty_superstep);
  tcase_add_loop_test(cases, senseless_times_give_no_fit_and_nothing_negative, 0, 3);
  tcase_add_test(cases, bad_conditions_are_named);
  Suite *suite = suite_create("probe");
  suite_add_tcase(suite, cases);
  suite_add_tcase(suite, parameter_file_cases());
  SRunner *runner = srunner_create(suite);
  srunner_set_tap(runner, "-");
  srunner_run_all(runner, CK_SILENT);
  const int failures = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failures > 0;
}
