/* The parameter file, and predictions from it. */
#include "support/hash.h"
#include "support/parameters.h"
#include "tests/probe/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "superstep-parameters 1\n"
#define BASICS HEADING "r = 2e9\nl = 5e-6\ng = 4e-8\n"

static parameters found;
static parameters_problem problem;

static parameters_status parse_bytes(const char *bytes, size_t nbytes) {
  FILE *file = fmemopen((char *)bytes, nbytes, "r");
  const parameters_status status = bspi_parse_parameters(file, "name", &found, &problem);
  fclose(file);
  return status;
}

static parameters_status parse(const char *text) { return parse_bytes(text, strlen(text)); }

static const char *const SPELLINGS[] = {
    BASICS "end\n",
    BASICS "end",
    HEADING "r\xc2\xa0=\xc2\xa0 2e9\nl = 5e-6\xc2\xa0\ng = 4e-8\nend\n",
    "\xef\xbb\xbf" BASICS "end\n\n# checked\n",
    "superstep-parameters 1\r\nr = 2e9\r\nl = 5e-6\r\ng = 4e-8\r\nend\r\n",
    "superstep-parameters 1\rr = 2e9\rl = 5e-6\rg = 4e-8\rend\r",
    "# mine\n\n SUPERSTEP-Parameters\t1 \nG=4E-8\n\tL\t= 0.000005 # about\n\nR =+2000000000\nEND\n",
};

START_TEST(files_are_read_as_saved) {
  ck_assert_msg(parse(SPELLINGS[_i]) == PARAMETERS_READ, "%s", problem.text);
  ck_assert(found.r == 2e9 && found.l == 5e-6 && found.g == 4e-8 && found.n_half == 0);
}
END_TEST

static const struct {
  const char *text, *message;
} FAULTS[] = {
    {"", "name: the file is empty"},
    {" \n# nothing\n", "name: the file is empty"},
    {"{\"g\": 1}\n", "name:1: this is not a parameter file"},
    {"superstep-parameters one\n", "not a parameter file"},
    {"superstep-parameters 3\nnew things\n", "version 3, and is newer"},
    {"superstep-par", "cut short"},
    {HEADING "r = 2e9\nl = 5e-6\ng = 4", "cut short, before the value of g"},
    {HEADING "r = 2e9\ng = 4e-8\nend\n", "no value for l"},
    {HEADING "r = 0\n", "name:2: r is '0'"},
    {HEADING "g = 4,5e-8\n", "g is '4,5e-8'"},
    {HEADING "l = 5 us\n", "with no unit"},
    {HEADING "l = -1\n", "l is '-1'"},
    {HEADING "l = nan\n", "l is 'nan'"},
    {HEADING "l = 1e999\n", "l is '1e999'"},
    {HEADING "l =\n", "l is ''"},
    {HEADING "l = \x1b[2J\n", "l is '?[2J'"},
    {HEADING "l 5\n", "not NAME = VALUE"},
    {HEADING "host = a\x1b[2J\n", "control character"},
    {HEADING "transport = abcdefghijklmnopqrstuvwxyz\n", "longer than 23"},
    {HEADING "processes = 4294967298\n", "whole number"},
    {BASICS "nhalf = 3\n", "name:5: there is no parameter 'nhalf'"},
    {BASICS "G = 1\n", "g is given twice"},
    {BASICS "put.words = 0:1e-6\n", "two points"},
    {BASICS "put.words = 4:1e-6 4:2e-6\n", "do not ascend"},
    {BASICS "put.words = 0:1e-6 4\n", "has '4'"},
    {BASICS "end\nn_half = 3\n", "name:6: 'n_half = 3' comes after"},
};

START_TEST(faults_are_named) {
  ck_assert_int_eq(parse(FAULTS[_i].text), PARAMETERS_BAD);
  ck_assert_msg(strstr(problem.text, FAULTS[_i].message), "%s", problem.text);
}
END_TEST

static double microseconds(transfer_kind kind, double words, double calls) {
  return 1e6 * bspi_predict_seconds(&found, kind, words * WORD_BYTES, calls);
}

START_TEST(three_figures_predict) {
  ck_assert_int_eq(parse(BASICS "n_half = 9\nend\n"), PARAMETERS_READ);
  assert_close(microseconds(BY_PUT, 0, 0), 5);
  assert_close(microseconds(BY_GET, 1000, 1000), 45);
  assert_close(microseconds(BY_PUT, 500, 1000), 45); /* half a word costs a call too */
  assert_close(microseconds(BY_PUT, 1000, 1), 5 + (1000 + 9) * 0.004);
}
END_TEST

#define CURVES                                                                                     \
  BASICS "host = node7\nprocesses = 2\nput.words = 0:1e-6 3200:33e-6\n"                            \
         "put.short = 32:1e-6 3200:8e-6\nput.blocks = 1:1e-6 3200:2e-6 6400:9e-6\n"                \
         "get.words = 0:1e-6 1:3e-6\nget.blocks = 1:3e-6 2:3e-6\nend\n"

START_TEST(curves_predict) {
  ck_assert_int_eq(parse(CURVES), PARAMETERS_READ);
  assert_close(microseconds(BY_PUT, 0, 0), 1);
  assert_close(microseconds(BY_PUT, 1600, 1600), 17);
  assert_close(microseconds(BY_PUT, 6400, 6400), 65);
  assert_close(microseconds(BY_PUT, 2425, 875), (17.5 + 8) / 2.0); /* all take 3,300 words */
  assert_close(microseconds(BY_PUT, 3200, 100), 8);
  assert_close(microseconds(BY_PUT, 3290, 10), (8 + 2 + 7 * 99 / 3200.0) / 2.0);
  assert_close(microseconds(BY_PUT, 4800, 1), 5.5);
  assert_close(microseconds(BY_GET, 1, 1), 3);
  assert_close(microseconds(BY_SEND, 3200, 1), 2);
  found.machine.processes = 11;
  assert_close(microseconds(BY_PUT, 3200, 10), 2);
}
END_TEST

#define VERSION_2 "superstep-parameters 2\nr = 2e9\nl = 5e-6\ng = 4e-8\n"

/* Every curve jumps where the table passes 1,000 words. */
START_TEST(a_threshold_counts_the_headers) {
  ck_assert_int_eq(parse(VERSION_2 "put.words = 0:1e-6 500:1e-6 501:9e-6 999:9e-6\n"
                                   "put.tiny = 4:1e-6 800:1e-6 801:9e-6 2000:9e-6\n"
                                   "put.blocks = 1:1e-6 999:1e-6 1000:9e-6 2000:9e-6\nend\n"),
                   PARAMETERS_READ);
  assert_close(microseconds(BY_PUT, 660, 330), 1);
  assert_close(microseconds(BY_PUT, 880, 110), 1);
  assert_close(microseconds(BY_PUT, 904, 113), 9);
}
END_TEST

START_TEST(short_calls_leave_the_cache_as_long_ones_do) {
  ck_assert_int_eq(parse(VERSION_2 "put.words = 0:0 5000:50e-6\nput.blocks = 1:0 2:0\n"
                                   "put.long = 5000:5e-6 10000:30e-6\nend\n"),
                   PARAMETERS_READ);
  assert_close(microseconds(BY_PUT, 10000, 10000), 100 + 20);
}
END_TEST

START_TEST(the_time_inside_calls_goes_by_their_size) {
  ck_assert_int_eq(
      parse(VERSION_2 "put.calling = 1:2e-9 5:6e-9\nget.calling = 1:1e-9 5:1e-9\nend\n"),
      PARAMETERS_READ);
  assert_close(bspi_predict_calling(&found, BY_HPPUT, 3000 * WORD_BYTES, 1000), 4e-6);
  assert_close(bspi_predict_calling(&found, BY_GET, 3000 * WORD_BYTES, 1000), 1e-6);
  ck_assert(bspi_predict_calling(&found, BY_PUT, 0, 0) == 0);
}
END_TEST

START_TEST(what_is_written_is_read) {
  ck_assert_int_eq(parse(CURVES), PARAMETERS_READ);
  strcpy(found.doubt, "a#b\nend");
  char *text;
  size_t length;
  FILE *file = open_memstream(&text, &length);
  bspi_write_parameters(file, &found);
  fclose(file);
  ck_assert_int_eq(parse(text), PARAMETERS_READ);
  ck_assert_str_eq(found.doubt, "a_b_end");
  ck_assert_str_eq(found.machine.host, "node7");
  assert_close(microseconds(BY_PUT, 3200, 100), 8);
  free(text);
}
END_TEST

START_TEST(no_cut_changes_a_number) {
  for (size_t kept = 1; kept < strlen(CURVES) - 1; kept++) {
    ck_assert_int_eq(parse_bytes(CURVES, kept),
                     kept < strlen(BASICS) ? PARAMETERS_BAD : PARAMETERS_CUT);
    ck_assert(strstr(problem.text, "cut short"));
    ck_assert(kept < strlen(BASICS) || found.g == 4e-8);
    const cost_curve *words = &found.curves[BY_PUT][IN_WORDS];
    ck_assert(!words->count || words->points[1].seconds == 33e-6);
  }
}
END_TEST

START_TEST(damage_is_refused_or_harmless) {
  static const char LETTERS[] = "0123456789e-.:=# \n\r\xff";
  int accepted = 0, absurd = 0;
  for (uint64_t round = 0; round < 20000; round++) {
    char text[] = CURVES;
    for (uint64_t change = 0; change <= round % 3; change++) {
      const uint64_t draw = hash_word(round, change + 1);
      text[draw % (sizeof text - 1)] = LETTERS[(draw >> 32) % sizeof LETTERS];
    }
    if (parse_bytes(text, sizeof text - 1) == PARAMETERS_BAD) continue;
    accepted++;
    const double time = microseconds(BY_PUT, (double)round, (double)(round % 1000));
    absurd += !(time >= 0 && isfinite(time));
  }
  ck_assert(accepted > 500 && accepted < 10000 && !absurd);
}
END_TEST

TCase *parameter_file_cases(void) {
  TCase *cases = tcase_create("file");
  tcase_set_timeout(cases, 60);
  tcase_add_loop_test(cases, files_are_read_as_saved, 0, COUNT_OF(SPELLINGS));
  tcase_add_loop_test(cases, faults_are_named, 0, COUNT_OF(FAULTS));
  tcase_add_test(cases, three_figures_predict);
  tcase_add_test(cases, curves_predict);
  tcase_add_test(cases, a_threshold_counts_the_headers);
  tcase_add_test(cases, short_calls_leave_the_cache_as_long_ones_do);
  tcase_add_test(cases, the_time_inside_calls_goes_by_their_size);
  tcase_add_test(cases, what_is_written_is_read);
  tcase_add_test(cases, no_cut_changes_a_number);
  tcase_add_test(cases, damage_is_refused_or_harmless);
  return cases;
}
