/* Usage: spmd SUITE... Process 0 prints the name of each test that has passed everywhere. */
#include "spmd.h"

int p, s, next, previous;

void run_everywhere(const TTest *test) {
  Suite *suite = suite_create("rules");
  TCase *test_case = tcase_create(test->name);
  tcase_add_test(test_case, test);
  suite_add_tcase(suite, test_case);
  SRunner *runner = srunner_create(suite);
  srunner_set_fork_status(runner, CK_NOFORK);
  srunner_run(runner, "rules", test->name, CK_SILENT);
  if (srunner_ntests_failed(runner)) {
    TestResult *failure = srunner_failures(runner)[0];
    bsp_abort("%s:%d: %s failed on process %d: %s\n", tr_lfile(failure), tr_lno(failure),
              test->name, s, tr_msg(failure));
  }
  if (srunner_ntests_run(runner) != 1) bsp_abort("%s did not run\n", test->name);
  srunner_free(runner);
  use_tag_size(0);
  if (s == 0) printf("passed %s\n", test->name);
}

void *allocate(size_t nbytes) {
  void *memory = calloc(nbytes ? nbytes : 1, 1);
  if (!memory) bsp_abort("no memory for %zu bytes\n", nbytes);
  return memory;
}

void *new_area(size_t nbytes) {
  void *area = allocate(nbytes);
  bsp_push_reg(area, nbytes);
  bsp_sync();
  return area;
}

void free_area(void *area) {
  bsp_pop_reg(area);
  bsp_sync();
  free(area);
}

/* Never 0, and with no short period, so that missing and displaced bytes both show. */
static unsigned char pattern(size_t position, int seed) {
  const uint32_t mixed = ((uint32_t)position + (uint32_t)seed * 7919U) * 2654435761U;
  return (unsigned char)(mixed >> 24 | 1);
}

void fill(void *bytes, size_t nbytes, int seed) {
  for (size_t i = 0; i < nbytes; i++) ((unsigned char *)bytes)[i] = pattern(i, seed);
}

size_t count_filled(const void *bytes, size_t nbytes, int seed) {
  size_t i = 0;
  while (i < nbytes && ((const unsigned char *)bytes)[i] == pattern(i, seed)) i++;
  return i;
}

void use_tag_size(size_t nbytes) {
  bsp_set_tagsize(&nbytes);
  bsp_sync();
}

START_TEST(last_process_fails) { ck_assert_int_ne(s, p - 1); }
END_TEST

/* Shows that the runner notices a failure away from process 0. */
static void failing_tests(void) { run_everywhere(last_process_fails); }

static void run_suite(const char *name) {
  static const struct {
    const char *name;
    void (*run)(void);
  } suites[] = {{"registration", registration_tests},
                {"transfers", transfer_tests},
                {"messages", message_tests},
                {"sizes", size_tests},
                {"chunks", chunk_tests},
                {"failing", failing_tests}};
  size_t i = 0;
  while (i < LENGTH(suites) && strcmp(name, suites[i].name) != 0) i++;
  if (i == LENGTH(suites)) bsp_abort("there is no suite called %s\n", name);
  suites[i].run();
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  p = bsp_nprocs();
  s = bsp_pid();
  next = (s + 1) % p;
  previous = (s + p - 1) % p;
  for (int i = 1; i < argc; i++) run_suite(argv[i]);
  bsp_end();
  printf("all passed on %d\n", p);
  return 0;
}
