/* How pushes and pops pair up across processes. */
#include "spmd.h"

static void put_next(int value, void *area, size_t index) {
  bsp_put(next, &value, area, index * sizeof value, sizeof value);
}

START_TEST(pushes_match_by_order) {
  int cells[2] = {0, 0};
  int *first = &cells[s % 2], *second = &cells[1 - s % 2];
  bsp_push_reg(first, sizeof(int));
  bsp_push_reg(second, sizeof(int));
  bsp_sync();
  put_next(1, first, 0);
  put_next(2, second, 0);
  bsp_pop_reg(first);
  bsp_pop_reg(second);
  bsp_sync();
  ck_assert_int_eq(*first, 1);
  ck_assert_int_eq(*second, 2);
}
END_TEST

START_TEST(bounds_are_those_of_the_remote_area) {
  int *area = new_area((size_t)(s + 1) * sizeof(int));
  put_next(10 + s, area, (size_t)next);
  bsp_sync();
  int value = 0;
  bsp_get(next, area, (size_t)next * sizeof value, &value, sizeof value);
  bsp_sync();
  ck_assert_int_eq(area[s], 10 + previous);
  ck_assert_int_eq(value, 10 + s);
  free_area(area);
}
END_TEST

START_TEST(popped_area_is_usable_until_the_sync) {
  int cell = s, old = -1;
  bsp_push_reg(&cell, sizeof cell);
  bsp_sync();
  bsp_pop_reg(&cell);
  bsp_get(next, &cell, 0, &old, sizeof old);
  put_next(100, &cell, 0);
  bsp_sync();
  ck_assert_int_eq(old, next);
  ck_assert_int_eq(cell, 100);
}
END_TEST

/* Process 0 registers one address twice where the others register two, so the cell that its put
 * reaches tells which registration was in force. */
START_TEST(newer_registration_hides_older) {
  int cells[2] = {0, 0};
  int *newer = s == 0 ? &cells[0] : &cells[1];
  bsp_push_reg(&cells[0], sizeof(int));
  bsp_sync();
  bsp_push_reg(newer, sizeof(int));
  if (s == 0) put_next(1, cells, 0);
  bsp_sync();
  if (s == 1) ck_assert(cells[0] == 1 && cells[1] == 0);
  bsp_pop_reg(newer);
  if (s == 0) put_next(2, cells, 0);
  bsp_sync();
  if (s == 1) ck_assert(cells[0] == 1 && cells[1] == 2);
  if (s == 0) put_next(3, cells, 0);
  bsp_pop_reg(cells);
  bsp_sync();
  if (s == 1) ck_assert(cells[0] == 3 && cells[1] == 2);
}
END_TEST

START_TEST(pop_restores_the_older_size) {
  int *area = new_area(4 * sizeof(int));
  bsp_push_reg(area, sizeof(int));
  bsp_sync();
  put_next(1, area, 0);
  bsp_pop_reg(area);
  bsp_sync();
  put_next(4, area, 3);
  bsp_sync();
  ck_assert(area[0] == 1 && area[3] == 4);
  free_area(area);
}
END_TEST

START_TEST(pops_come_in_any_order) {
  int cells[5] = {0};
  for (int i = 0; i < 4; i++) bsp_push_reg(&cells[i], sizeof(int));
  bsp_sync();
  bsp_pop_reg(&cells[0]);
  bsp_pop_reg(&cells[2]);
  bsp_sync();
  bsp_push_reg(&cells[4], sizeof(int));
  bsp_sync();
  const int live[] = {3, 1, 4};
  for (size_t i = 0; i < LENGTH(live); i++) {
    put_next(live[i], &cells[live[i]], 0);
    bsp_pop_reg(&cells[live[i]]);
  }
  bsp_sync();
  const int expected[] = {0, 1, 0, 3, 4};
  ck_assert_mem_eq(cells, expected, sizeof cells);
}
END_TEST

START_TEST(pop_may_name_a_push_of_the_same_superstep) {
  int *area = new_area(2 * sizeof(int));
  bsp_push_reg(area, sizeof(int));
  bsp_pop_reg(area);
  bsp_sync();
  put_next(7, area, 1);
  bsp_sync();
  ck_assert_int_eq(area[1], 7);
  free_area(area);
}
END_TEST

START_TEST(address_may_be_popped_and_pushed_in_one_superstep) {
  int cells[2] = {0, 0};
  bsp_push_reg(cells, sizeof(int));
  bsp_sync();
  bsp_pop_reg(cells);
  bsp_push_reg(cells, sizeof cells);
  bsp_sync();
  put_next(7, cells, 1);
  bsp_pop_reg(cells);
  bsp_sync();
  ck_assert_int_eq(cells[1], 7);
}
END_TEST

/* Only the last process has memory. The others name it by `name`, registered with size 0. */
static void gather_through(void *name) {
  const int owner = p - 1;
  int *cells = allocate((size_t)p * sizeof(int));
  void *area = s == owner ? cells : name;
  bsp_push_reg(area, s == owner ? (size_t)p * sizeof(int) : 0);
  bsp_sync();
  const int value = s + 1;
  bsp_put(owner, &value, area, (size_t)s * sizeof value, sizeof value);
  bsp_pop_reg(area);
  bsp_sync();
  for (int t = 0; t < p; t++) ck_assert_int_eq(cells[t], s == owner ? t + 1 : 0);
  free(cells);
}

START_TEST(empty_registration_names_remote_areas) {
  char unused;
  gather_through(&unused);
  gather_through(NULL);
}
END_TEST

START_TEST(others_say_which_null_is_popped) {
  int cells[2] = {0, 0};
  int *older = s == 0 ? NULL : &cells[0], *newer = s == 0 ? NULL : &cells[1];
  bsp_push_reg(older, older ? sizeof(int) : 0);
  bsp_push_reg(newer, newer ? sizeof(int) : 0);
  bsp_sync();
  bsp_pop_reg(older);
  bsp_sync();
  if (s == 0 && p > 1) put_next(5, NULL, 0);
  bsp_pop_reg(newer);
  bsp_sync();
  if (s == 1) ck_assert(cells[0] == 0 && cells[1] == 5);
}
END_TEST

START_TEST(null_popped_by_all_is_the_newest_null_on_all) {
  int cell = 0;
  int *partial = s == 0 ? NULL : &cell;
  bsp_push_reg(NULL, 0);
  bsp_push_reg(partial, partial ? sizeof cell : 0);
  bsp_sync();
  bsp_pop_reg(NULL);
  bsp_sync();
  if (s == 0 && p > 1) put_next(5, NULL, 0);
  bsp_pop_reg(partial);
  bsp_sync();
  if (s == 1) ck_assert_int_eq(cell, 5);
}
END_TEST

START_TEST(registrations_outnumber_16_bits) {
  enum { COUNT = 70000 };
  int *cells = allocate(COUNT * sizeof *cells);
  for (int i = 0; i < COUNT; i++) bsp_push_reg(&cells[i], sizeof(int));
  bsp_sync();
  for (int i = 0; i < COUNT; i += 2) bsp_pop_reg(&cells[i]);
  for (int i = 0; i < COUNT; i++) put_next(i + s, &cells[i], 0);
  bsp_sync();
  for (int i = 1; i < COUNT; i += 2) {
    bsp_get(next, &cells[i], 0, &cells[i], sizeof(int));
    bsp_pop_reg(&cells[i]);
  }
  bsp_sync();
  int right = 0;
  for (int i = 0; i < COUNT; i++) right += cells[i] == i + (i % 2 ? s : previous);
  ck_assert_int_eq(right, COUNT);
  free(cells);
}
END_TEST

void registration_tests(void) {
  run_everywhere(pushes_match_by_order);
  run_everywhere(bounds_are_those_of_the_remote_area);
  run_everywhere(popped_area_is_usable_until_the_sync);
  run_everywhere(newer_registration_hides_older);
  run_everywhere(pop_restores_the_older_size);
  run_everywhere(pops_come_in_any_order);
  run_everywhere(pop_may_name_a_push_of_the_same_superstep);
  run_everywhere(address_may_be_popped_and_pushed_in_one_superstep);
  run_everywhere(empty_registration_names_remote_areas);
  run_everywhere(others_say_which_null_is_popped);
  run_everywhere(null_popped_by_all_is_the_newest_null_on_all);
  run_everywhere(registrations_outnumber_16_bits);
}
