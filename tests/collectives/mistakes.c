/* Usage: mistakes SCENARIO, on three processes. */
#include "common.h"

static int s;
static long x[8], y[8];

static void add(void *result, const void *left, const void *right, size_t count) {
  for (size_t i = 0; i < count; i++)
    ((long *)result)[i] = ((const long *)left)[i] + ((const long *)right)[i];
}

static void add_and_sync(void *result, const void *left, const void *right, size_t count) {
  add(result, left, right, count);
  bsp_sync();
}

static void *message(void) {
  void *payload;
  bsp_send(s, NULL, x, sizeof x);
  bsp_sync();
  bsp_hpmove(NULL, &payload);
  return payload;
}

static void send_with_two_tag_sizes(void) {
  bsp_set_tagsize(&(int){sizeof s});
  bsp_send(s, NULL, x, 8);
  bsp_sync();
  bsp_send(s, &s, x, 8);
}

/* The second line of `other_call` and `sync_instead`. */
static void gather(void) { bspx_gather(0, x, y, 8); /* at gather */ }

/* clang-format off */
#define MISTAKES(X)                                                                                \
  X(other_root) X(other_size) X(other_count) X(other_type) X(other_operator) X(own_operator)       \
  X(other_operands) X(other_call) X(sync_instead) X(end_instead) X(unknown_type) X(swapped)        \
  X(unknown_operator) X(bits_of_double) X(bad_root) X(negative_size) X(absurd_count)               \
  X(null_source) X(null_destination) X(null_operator) X(negative_part) X(into_queue)               \
  X(syncing_operator) X(lone_split) X(join_outside) X(lone_join) X(outer_area) X(exit_in_group)    \
  X(group_ends) X(abort_in_group) X(small_section) X(two_tag_sizes) X(late_message)
#define CASE(name, ...) static void name(void) { __VA_ARGS__; }
#define LISTED(name) SCENARIO(name),

CASE(other_root, bspx_broadcast(s == 2, x, y, 8))
CASE(other_size, bspx_allgather(x, y, s == 2 ? 16 : 8))
CASE(other_count, bspx_allreduce(x, y, s == 2 ? 0 : 3, BSPX_LONG, BSPX_SUM))
CASE(other_type, bspx_scan(x, y, 1, s == 2 ? BSPX_DOUBLE : BSPX_LONG, BSPX_SUM))
CASE(other_operator, bspx_reduce(0, x, y, 1, BSPX_LONG, s == 2 ? BSPX_MAX : BSPX_MIN))
CASE(own_operator, s == 2 ? bspx_scan_with(x, y, 1, 8, add) : bspx_scan(x, y, 1, BSPX_LONG, BSPX_SUM))
CASE(other_operands, bsp_fold(add, x, y, s == 2 ? 16 : 8))
CASE(other_call, s == 2 ? bspx_scatter(0, x, y, 8) : gather())
CASE(sync_instead, s == 2 ? bsp_sync() : gather())
CASE(end_instead, if (s != 2) bspx_alltoall(x, y, 8); bsp_end())
CASE(unknown_type, bspx_allreduce(x, y, 1, (bspx_type)0, BSPX_SUM))
CASE(swapped, bspx_allreduce(x, y, 1, (bspx_type)BSPX_SUM, (bspx_op)BSPX_LONG))
CASE(unknown_operator, bspx_exscan(x, y, 1, BSPX_LONG, (bspx_op)7))
CASE(bits_of_double, bspx_allreduce(x, y, 1, BSPX_DOUBLE, BSPX_BIT_OR))
CASE(bad_root, bsp_bcast(3, x, y, 8))
CASE(negative_size, bsp_gather(0, x, y, -8))
CASE(absurd_count, bspx_allreduce_with(x, y, (size_t)1 << 40, (size_t)1 << 40, add))
CASE(null_source, bspx_scatter(1, NULL, y, 8))
CASE(null_destination, bspx_gatherv(1, x, 8, NULL, NULL))
CASE(null_operator, bsp_scan(NULL, x, y, 8))
CASE(negative_part, bspx_alltoallv(x, (size_t[]){8, (size_t)-8, 8}, &(bspx_buffer){0}, NULL))
CASE(into_queue, bspx_broadcast(0, x, message(), 8))
CASE(syncing_operator, bspx_allreduce_with(x, y, 1, 8, add_and_sync))
CASE(lone_split, s == 2 ? bspx_split(0, 0) : bsp_sync())
CASE(join_outside, bspx_join())
CASE(lone_join, bspx_split(s > 0, 0); s == 2 ? bsp_sync() : bspx_join())
CASE(outer_area, bsp_push_reg(x, 8); bspx_split(5 + (s > 0), 0); if (s == 2) bsp_put(0, y, x, 0, 8); bspx_join())
CASE(exit_in_group, bspx_split(s > 0, 0); s == 2 ? exit(0) : bsp_sync(); bspx_join())
CASE(group_ends, bspx_split(s > 0, 0); s ? bsp_end() : bspx_join(); bsp_sync())
CASE(abort_in_group, bspx_split(s > 0, 0); if (s == 0) bsp_abort("given up"); for (;;) bsp_sync())
CASE(small_section, bspx_split(0, 0); bsp_begin(2))
CASE(two_tag_sizes, send_with_two_tag_sizes(); bspx_split(0, 0))
CASE(late_message, bspx_split(0, 0); bsp_send(1, NULL, x, 8); bspx_join())
/* clang-format on */

int main(int argc, char **argv) {
  static const Scenario scenarios[] = {MISTAKES(LISTED){0}};
  if (argc > 2) bsp_sumI(1); /* at outside */
  bsp_begin(bsp_nprocs());
  s = bsp_pid();
  play(scenarios, argc, argv);
  bsp_sync();
  bsp_end();
  return 0;
}
