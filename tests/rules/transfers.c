/* When puts and gets read and write, and in what order. */
#include "spmd.h"
#include <time.h>

static void put_int(int pid, int value, void *area, size_t index) {
  bsp_put(pid, &value, area, index * sizeof value, sizeof value);
}

static void get_int(int pid, const void *area, size_t index, int *value) {
  bsp_get(pid, area, index * sizeof *value, value, sizeof *value);
}

/* Lets the other processes run ahead. */
static void dawdle(void) { nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL); }

START_TEST(put_copies_at_the_call_and_lands_at_the_sync) {
  int *area = new_area((size_t)p * sizeof(int));
  int value;
  for (int t = 0; t < p; t++) {
    value = 100 * s + t + 1;
    bsp_put(t, &value, area, (size_t)s * sizeof value, sizeof value);
  }
  value = -1;
  if (s == 0) dawdle();
  for (int t = 0; t < p; t++) ck_assert_int_eq(area[t], 0);
  bsp_sync();
  for (int t = 0; t < p; t++) ck_assert_int_eq(area[t], 100 * t + s + 1);
  free_area(area);
}
END_TEST

START_TEST(get_reads_what_the_owner_holds_at_its_sync) {
  int *cell = new_area(sizeof(int)), *got = allocate((size_t)p * sizeof(int));
  for (int t = 0; t < p; t++) get_int(t, cell, 0, &got[t]);
  if (s == 0) dawdle();
  *cell = s + 1;
  for (int t = 0; t < p; t++) ck_assert_int_eq(got[t], 0);
  bsp_sync();
  *cell = -1;
  for (int t = 0; t < p; t++) ck_assert_int_eq(got[t], t + 1);
  free(got);
  free_area(cell);
}
END_TEST

START_TEST(gets_read_before_anything_is_written) {
  enum { NBYTES = 200000 };
  char *rotated = new_area(NBYTES), *overwritten = new_area(NBYTES), *data = allocate(NBYTES);
  fill(rotated, NBYTES, s);
  fill(overwritten, NBYTES, p + s);
  bsp_put(next, data, overwritten, 0, NBYTES);
  bsp_get(next, overwritten, 0, data, NBYTES);
  bsp_get(next, rotated, 0, rotated, NBYTES);
  bsp_sync();
  assert_filled(rotated, NBYTES, next);
  assert_filled(data, NBYTES, p + next);
  ck_assert(overwritten[0] == 0 && overwritten[NBYTES - 1] == 0);
  free(data);
  free_area(rotated);
  free_area(overwritten);
}
END_TEST

START_TEST(puts_overwrite_get_results) {
  int *cells = new_area(2 * sizeof(int));
  cells[1] = 1;
  put_int(next, 2, cells, 0);
  get_int(next, cells, 1, &cells[0]);
  bsp_sync();
  ck_assert_int_eq(cells[0], 2);
  free_area(cells);
}
END_TEST

/* Process t writes cells t and up, so the highest writer of cell t is t. */
START_TEST(overlapping_puts_land_by_pid_then_call_order) {
  int *cells = new_area((size_t)p * sizeof(int));
  if (s == 0) dawdle();
  for (int round = 1; round <= 2; round++)
    for (int t = 0; t < p; t++)
      for (int i = s; i < p; i++) put_int(t, 10 * s + round, cells, (size_t)i);
  bsp_sync();
  for (int t = 0; t < p; t++) ck_assert_int_eq(cells[t], 10 * t + 2);
  free_area(cells);
}
END_TEST

START_TEST(large_and_small_puts_keep_call_order) {
  enum { COUNT = 50000 };
  int *cells = new_area(COUNT * sizeof(int)), *zeros = allocate(COUNT * sizeof(int));
  put_int(next, 1, cells, 0);
  bsp_put(next, zeros, cells, 0, COUNT * sizeof(int));
  put_int(next, 2, cells, 1);
  bsp_sync();
  ck_assert(cells[0] == 0 && cells[1] == 2);
  free(zeros);
  free_area(cells);
}
END_TEST

START_TEST(overlapping_gets_land_by_owner_then_call_order) {
  int *cells = new_area(2 * sizeof(int)), *got = allocate((size_t)p * sizeof(int));
  cells[0] = 10 * s + 1;
  cells[1] = 10 * s + 2;
  for (int t = p - 1; t >= 0; t--)
    for (int i = t; i < p; i++) {
      get_int(t, cells, 1, &got[i]);
      get_int(t, cells, 0, &got[i]);
    }
  bsp_sync();
  for (int t = 0; t < p; t++) ck_assert_int_eq(got[t], 10 * t + 1);
  free(got);
  free_area(cells);
}
END_TEST

START_TEST(transfers_to_oneself_may_overlap) {
  char text[] = "abcdefgh";
  bsp_push_reg(text, sizeof text);
  bsp_sync();
  bsp_put(s, text, text, 1, 3);
  bsp_get(s, text, 3, text + 4, 4);
  ck_assert_str_eq(text, "abcdefgh");
  bsp_pop_reg(text);
  bsp_sync();
  ck_assert_str_eq(text, "aabcdefg");
}
END_TEST

START_TEST(zero_bytes_do_nothing) {
  int *cell = new_area(sizeof(int)), local = 7;
  for (size_t offset = 0; offset <= sizeof(int); offset += sizeof(int)) {
    bsp_put(next, &local, cell, offset, 0);
    bsp_hpput(next, NULL, cell, offset, 0);
    bsp_get(next, cell, offset, &local, 0);
    bsp_hpget(next, cell, offset, NULL, 0);
  }
  bsp_sync();
  ck_assert(*cell == 0 && local == 7);
  free_area(cell);
}
END_TEST

START_TEST(adjacent_puts_stay_apart_where_they_must) {
  enum { COUNT = 3000 };
  int *a = new_area(COUNT * sizeof(int)), *b = new_area(COUNT * sizeof(int));
  /* Runs of consecutive offsets, broken by a change of area, by a message and by a get. */
  int got = -1;
  for (int i = 0; i < COUNT; i++) {
    put_int(next, i + s + 1, i / 700 % 2 ? b : a, (size_t)i);
    if (i == 100) bsp_send(next, NULL, &i, sizeof i);
    if (i == 200) get_int(next, a, 201, &got);
  }
  bsp_sync();
  int right = 0;
  for (int i = 0; i < COUNT; i++) {
    const int *written = i / 700 % 2 ? b : a, *untouched = i / 700 % 2 ? a : b;
    right += written[i] == i + previous + 1 && untouched[i] == 0;
  }
  ck_assert_int_eq(right, COUNT);
  ck_assert_int_eq(got, 0);
  bsp_move(&got, sizeof got);
  ck_assert_int_eq(got, 100);
  free_area(a);
  free_area(b);
}
END_TEST

START_TEST(put_does_not_continue_one_of_the_last_superstep) {
  int *cells = new_area(4 * sizeof(int));
  for (int i = 0; i < 4; i++) {
    put_int(next, i + 1, cells, (size_t)i);
    bsp_sync();
    for (int j = 0; j < 4; j++) ck_assert_int_eq(cells[j], j == i ? i + 1 : 0);
    cells[i] = 0;
  }
  free_area(cells);
}
END_TEST

START_TEST(adjacent_pieces_of_odd_sizes_join_up) {
  enum { LONGEST = 70, NBYTES = LONGEST * (LONGEST + 1) / 2 };
  char *area = new_area(NBYTES), *data = allocate(NBYTES), *got = allocate(NBYTES);
  fill(data, NBYTES, s);
  for (size_t n = 1, at = 0; n <= LONGEST; at += n++) bsp_put(next, data + at, area, at, n);
  bsp_sync();
  assert_filled(area, NBYTES, previous);
  for (size_t n = 1, at = 0; n <= LONGEST; at += n++) bsp_get(next, area, at, got + at, n);
  bsp_sync();
  assert_filled(got, NBYTES, s);
  free(data);
  free(got);
  free_area(area);
}
END_TEST

START_TEST(gets_adjacent_at_one_end_only_stay_apart) {
  enum { COUNT = 500 };
  int *cells = new_area(COUNT * sizeof(int));
  int reversed[COUNT], repeated[COUNT];
  for (int i = 0; i < COUNT; i++) cells[i] = 1000 * s + i;
  for (int i = 0; i < COUNT; i++) get_int(next, cells, (size_t)i, &reversed[COUNT - 1 - i]);
  for (int i = 0; i < COUNT; i++) get_int(next, cells, (size_t)i / 2, &repeated[i]);
  bsp_sync();
  int right = 0;
  for (int i = 0; i < COUNT; i++)
    right += reversed[COUNT - 1 - i] == 1000 * next + i && repeated[i] == 1000 * next + i / 2;
  ck_assert_int_eq(right, COUNT);
  free_area(cells);
}
END_TEST

/* Whoever skips a step of the sync by its own traffic alone is caught here. */
START_TEST(one_pair_talks_while_the_rest_are_silent) {
  enum { NBYTES = 5000 };
  char *area = new_area(NBYTES), data[NBYTES];
  for (int t = 0; t < p; t++) {
    fill(data, NBYTES, t);
    if (s == p - 1) bsp_put(t, data, area, 0, NBYTES);
    bsp_sync();
    memset(data, 0, NBYTES);
    if (s == 0) bsp_get(t, area, 0, data, NBYTES);
    bsp_sync();
    if (s == 0) assert_filled(data, NBYTES, t);
  }
  free_area(area);
}
END_TEST

/* All on one host, or not: only one's own memory is within reach in every configuration. */
START_TEST(direct_get_reads_at_the_call) {
  int *cells = new_area(2 * sizeof(int)), got = 0;
  cells[1] = 5;
  bsp_direct_get(s, cells, sizeof got, &got, sizeof got);
  ck_assert_int_eq(got, 5);
  free_area(cells);
}
END_TEST

void transfer_tests(void) {
  run_everywhere(put_copies_at_the_call_and_lands_at_the_sync);
  run_everywhere(get_reads_what_the_owner_holds_at_its_sync);
  run_everywhere(gets_read_before_anything_is_written);
  run_everywhere(puts_overwrite_get_results);
  run_everywhere(overlapping_puts_land_by_pid_then_call_order);
  run_everywhere(large_and_small_puts_keep_call_order);
  run_everywhere(overlapping_gets_land_by_owner_then_call_order);
  run_everywhere(transfers_to_oneself_may_overlap);
  run_everywhere(zero_bytes_do_nothing);
  run_everywhere(adjacent_puts_stay_apart_where_they_must);
  run_everywhere(put_does_not_continue_one_of_the_last_superstep);
  run_everywhere(adjacent_pieces_of_odd_sizes_join_up);
  run_everywhere(gets_adjacent_at_one_end_only_stay_apart);
  run_everywhere(one_pair_talks_while_the_rest_are_silent);
  run_everywhere(direct_get_reads_at_the_call);
}
