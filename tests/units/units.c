/* The internals that need no other process. Check runs each test in a child of its own. */
#include "mpi_backend/cores.h"
#include "mpi_backend/launcher.h"
#include "mpi_backend/pool.h"
#include "support/memory.h"
#include "support/settings.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

START_TEST(arrays_grow_geometrically_and_zeroed) {
  int *array = NULL, growths = 0, zeroed = 0;
  size_t capacity = 0;
  for (int i = 0; i < 10000; i++) {
    const size_t before = capacity;
    array = bspi_extend(array, &capacity, (size_t)i + 1, sizeof *array);
    growths += capacity != before;
    zeroed += array[i] == 0;
    array[i] = i + 1;
  }
  ck_assert_int_eq(zeroed, 10000);
  ck_assert_int_le(growths, 20);
  ck_assert(array[0] == 1 && array[4321] == 4322);
  free(array);
}
END_TEST

static const struct {
  const char *name, *text;
  const long *value;
  long expected;
} SPELLINGS[] = {
    {"BSP_CHUNK", "1", &bspi_settings.chunk, 1},
    {"BSP_CHUNK", "010", &bspi_settings.chunk, 10},
    {"BSP_CHUNK", "64k", &bspi_settings.chunk, 64L << 10},
    {"BSP_CHUNK", " 3 MiB\n", &bspi_settings.chunk, 3L << 20},
    {"BSP_CHUNK", "1GB", &bspi_settings.chunk, 1L << 30},
    {"BSP_VERBOSE", "Yes", &bspi_settings.verbose, 1},
    {"BSP_GLOBALS", "off", &bspi_settings.globals, 0},
    {"BSP_GLOBALS", " ", &bspi_settings.globals, 1},
    {"BSP_TRANSPORT", "ALLTOALL", &bspi_settings.transport, TRANSPORT_ALLTOALL},
    {"BSP_BIND", "none", &bspi_settings.bind, BIND_NONE},
};

START_TEST(settings_are_read_as_typed) {
  setenv(SPELLINGS[_i].name, SPELLINGS[_i].text, 1);
  bspi_read_settings();
  ck_assert_int_eq(*SPELLINGS[_i].value, SPELLINGS[_i].expected);
}
END_TEST

START_TEST(innermost_launcher_is_found) {
  setenv("SLURM_PROCID", "1", 1);
  setenv("SLURM_STEP_NUM_TASKS", "2", 1);
  setenv("PMI_RANK", "5", 1);
  setenv("PMI_SIZE", "8", 1);
  const launcher *found = bspi_find_launcher();
  ck_assert(found && found->rank == 5 && found->size == 8);
}
END_TEST

START_TEST(single_slurm_task_starts_bare) {
  setenv("SLURM_PROCID", "0", 1);
  setenv("SLURM_STEP_NUM_TASKS", "1", 1);
  ck_assert_ptr_null(bspi_find_launcher());
}
END_TEST

START_TEST(shared_cores_count_once) {
  core_census census = {0};
  for (int i = 0; i < 6; i++)
    bspi_count_share(&census, (core_share){.first = i % 2 * 4, .count = 4});
  ck_assert(census.processes == 6 && census.cores == 8);
}
END_TEST

enum { LARGE = 1 << 20 };

static void pass_supersteps(pool *memory, int count) {
  while (count--) end_pool_superstep(memory);
}

START_TEST(block_keeps_its_bytes_as_it_grows) {
  pool memory = {0};
  block *holder = NULL;
  memcpy(hold_block(&memory, &holder, false, 0, 5).base, "kept", 5);
  for (size_t needed = 5; needed < 8 * (size_t)LARGE; needed *= 3) {
    const span room = hold_block(&memory, &holder, false, 5, needed);
    ck_assert_uint_ge(room.capacity, needed);
    ck_assert_str_eq(room.base, "kept");
  }
  bspi_close_pool(&memory);
}
END_TEST

/* The loop's index is the number of supersteps between the two uses. */
START_TEST(block_changes_hands_only_when_its_readers_are_done) {
  pool memory = {0};
  block *first = NULL, *second = NULL;
  const char *base = hold_block(&memory, &first, false, 0, LARGE).base;
  pass_supersteps(&memory, _i);
  ck_assert_int_eq(hold_block(&memory, &second, false, 0, LARGE).base == base, _i >= 2);
  ck_assert_ptr_ne(first, second);
  bspi_close_pool(&memory);
}
END_TEST

START_TEST(only_unused_blocks_are_given_back) {
  pool memory = {0};
  block *used = NULL, *unused = NULL;
  hold_block(&memory, &used, false, 0, LARGE).base[0] = 1;
  hold_block(&memory, &unused, false, 0, LARGE);
  for (int step = 0; step < 200; step++) {
    pass_supersteps(&memory, 1);
    ck_assert_int_eq(hold_block(&memory, &used, false, 0, LARGE).base[0], 1);
  }
  ck_assert_uint_eq(unused->capacity, 0);
  bspi_close_pool(&memory);
}
END_TEST

/* The loop's index is the number of supersteps between the outer team's use and the split. */
START_TEST(group_takes_only_what_the_outer_team_is_done_with) {
  pool memory = {0};
  block *outer = NULL, *inner = NULL, *later = NULL;
  const char *base = hold_block(&memory, &outer, false, 0, LARGE).base;
  pass_supersteps(&memory, _i);
  const uint64_t ticket = bspi_lend_pool_to_group(&memory);
  pass_supersteps(&memory, 5);
  ck_assert_int_eq(hold_block(&memory, &inner, false, 0, LARGE).base == base, _i >= 2);
  bspi_take_pool_back(&memory, ticket);
  /* The group's members may still read its block, and the outer team's may still read theirs. */
  const char *taken = hold_block(&memory, &later, false, 0, LARGE).base;
  ck_assert(taken != base && taken != inner->base);
  bspi_close_pool(&memory);
}
END_TEST

START_TEST(groups_pass_their_blocks_on) {
  pool memory = {0};
  const char *first = NULL;
  for (int split = 0; split < 100; split++) {
    block *large = NULL, *small = NULL;
    const uint64_t ticket = bspi_lend_pool_to_group(&memory);
    const char *base = hold_block(&memory, &large, false, 0, LARGE).base;
    hold_block(&memory, &small, false, 0, 8);
    pass_supersteps(&memory, split % 7);
    bspi_take_pool_back(&memory, ticket);
    pass_supersteps(&memory, 1);
    if (!first) first = base;
    ck_assert_ptr_eq(base, first);
    ck_assert_uint_eq(memory.count, 1);
  }
  pass_supersteps(&memory, 100);
  ck_assert_uint_eq(memory.blocks[0]->capacity, 0);
  bspi_close_pool(&memory);
}
END_TEST

int main(void) {
  TCase *tests = tcase_create("internals");
  tcase_set_timeout(tests, 30);
  tcase_add_test(tests, arrays_grow_geometrically_and_zeroed);
  tcase_add_loop_test(tests, settings_are_read_as_typed, 0, sizeof SPELLINGS / sizeof *SPELLINGS);
  tcase_add_test(tests, innermost_launcher_is_found);
  tcase_add_test(tests, single_slurm_task_starts_bare);
  tcase_add_test(tests, shared_cores_count_once);
  tcase_add_test(tests, block_keeps_its_bytes_as_it_grows);
  tcase_add_loop_test(tests, block_changes_hands_only_when_its_readers_are_done, 0, 3);
  tcase_add_test(tests, only_unused_blocks_are_given_back);
  tcase_add_loop_test(tests, group_takes_only_what_the_outer_team_is_done_with, 0, 4);
  tcase_add_test(tests, groups_pass_their_blocks_on);

  Suite *suite = suite_create("units");
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_set_tap(runner, "-");
  srunner_run_all(runner, CK_SILENT);
  const int failures = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
