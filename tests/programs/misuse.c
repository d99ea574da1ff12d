/* One mistake a scenario, on three processes. The comment "at NAME" marks the line that the message
 * must name. Where one process alone can make the mistake, process 1 does, in superstep 1. */
#include "scenario.h"
#include <limits.h>
#include <sys/resource.h>

static int area[100], other[100], word;
static void *pointer;

/* Ends superstep 0, and tells whether the caller is the process to err. */
static int begin(void) {
  bsp_begin(3);
  bsp_push_reg(area, sizeof area); /* at registration */
  bsp_sync();
  return bsp_pid() == 1;
}

static void begin_with_message(void) {
  begin();
  bsp_set_tagsize(&(int){sizeof word});
  bsp_sync();
  bsp_send(1, &word, &word, sizeof word);
  bsp_sync();
}

/* Most scenarios are one line, which is then the line at fault. */
#define MISTAKE(name, statements)                                                                  \
  static void name(void) { statements; }

/* clang-format off */
MISTAKE(put_outside, bsp_put(0, &word, area, 0, 0))
MISTAKE(get_outside, bsp_get(0, area, 0, &word, 0))
MISTAKE(send_outside, bsp_send(0, NULL, NULL, 0))
MISTAKE(push_outside, bsp_push_reg(area, sizeof area))
MISTAKE(sync_outside, bsp_sync())
MISTAKE(end_outside, bsp_end())
MISTAKE(qsize_outside, bsp_qsize(&word, NULL))
MISTAKE(put_after_end, begin(); bsp_put(0, &word, area, 0, 4); bsp_sync(); bsp_end(); bsp_put(0, &word, area, 0, 4))
MISTAKE(nested_begin, if (begin()) bsp_begin(2))
MISTAKE(begin_zero, bsp_begin(0))
MISTAKE(begin_negative, bsp_begin(-2))

MISTAKE(put_to_p, if (begin()) bsp_put(3, &word, area, 0, 4))
MISTAKE(get_from_negative, if (begin()) bsp_get(-1, area, 0, &word, 4))
MISTAKE(send_to_p, if (begin()) bsp_send(3, NULL, NULL, 0))
MISTAKE(negative_size, if (begin()) bsp_put(0, &word, area, 0, (size_t)-4))
MISTAKE(negative_offset, if (begin()) bsp_get(0, area, (size_t)-8, &word, 4))
MISTAKE(wrapping_offset, if (begin()) bsp_put(0, other, area, SIZE_MAX - 3, 8))
MISTAKE(negative_payload, if (begin()) bsp_send(0, NULL, &word, (size_t)-4))
MISTAKE(absurd_payload, if (begin()) bsp_send(0, NULL, &word, (size_t)1 << 60))
MISTAKE(negative_area, if (begin()) bsp_push_reg(other, (size_t)-4))
MISTAKE(negative_tag_size, if (begin()) bsp_set_tagsize(&(int){-4}))

MISTAKE(unregistered, if (begin()) bsp_put(0, &word, other, 0, 4))
MISTAKE(just_pushed, begin(); bsp_push_reg(other, 4); if (bsp_pid() == 1) bsp_put(0, &word, other, 0, 4))
MISTAKE(popped, begin(); bsp_pop_reg(area); bsp_sync(); if (bsp_pid() == 1) bsp_get(0, area, 0, &word, 4))
MISTAKE(inside_area, if (begin()) bsp_put(0, &word, &area[5], 0, 4))

MISTAKE(put_beyond, if (begin()) bsp_put(0, other, area, 400, 8))
MISTAKE(get_beyond, if (begin()) bsp_get(2, area, 397, &word, 4))
MISTAKE(hpput_beyond, if (begin()) bsp_hpput(0, other, area, 4, 400))
MISTAKE(hpget_beyond, if (begin()) bsp_hpget(0, area, 4, other, 400))
MISTAKE(direct_get_beyond, if (begin()) bsp_direct_get(1, area, 4, other, 400))
MISTAKE(run_of_puts_beyond, if (begin()) for (size_t i = 0; i <= 100; i++) bsp_put(0, &word, area, 4 * i, 4))
MISTAKE(beyond_smaller_area, begin(); bsp_push_reg(other, bsp_pid() ? 400 : 40); bsp_sync(); if (bsp_pid() == 1) bsp_put(0, &word, other, 40, 4))

MISTAKE(null_with_size, if (begin()) bsp_push_reg(NULL, 8))
MISTAKE(null_source, if (begin()) bsp_put(0, NULL, area, 0, 4))
MISTAKE(null_destination, if (begin()) bsp_get(0, area, 0, NULL, 4))
MISTAKE(null_payload, if (begin()) bsp_send(0, NULL, NULL, 4))
MISTAKE(null_tag, begin_with_message(); if (bsp_pid() == 1) bsp_send(0, NULL, &word, 4))
MISTAKE(null_tag_result, begin_with_message(); if (bsp_pid() == 1) bsp_get_tag(&word, NULL))
MISTAKE(null_move, begin_with_message(); if (bsp_pid() == 1) bsp_move(NULL, 4))
MISTAKE(null_hpmove, begin_with_message(); if (bsp_pid() == 1) bsp_hpmove(&pointer, NULL))
MISTAKE(null_count, if (begin()) bsp_qsize(NULL, &word))
MISTAKE(null_tag_size, if (begin()) bsp_set_tagsize(NULL))

MISTAKE(pop_unregistered, begin(); bsp_pop_reg(other))
MISTAKE(extra_push, if (begin()) bsp_push_reg(other, 4))
MISTAKE(extra_pop, if (begin()) bsp_pop_reg(area))
MISTAKE(different_pops, begin(); bsp_push_reg(other, 4); bsp_sync(); bsp_pop_reg(bsp_pid() == 1 ? area : other))
MISTAKE(different_tag_sizes, word = begin() ? 12 : 20; bsp_set_tagsize(&word))
MISTAKE(lone_tag_size, if (begin()) bsp_set_tagsize(&(int){12}))

MISTAKE(early_end, if (begin()) bsp_end())
MISTAKE(early_exit, if (begin()) exit(0))
MISTAKE(early_exit_of_0, begin(); if (bsp_pid() == 0) exit(0))
MISTAKE(move_from_empty_queue, if (begin()) bsp_move(&word, 4))
MISTAKE(absurd_tag_size, if (begin()) bsp_set_tagsize(&(size_t){(size_t)INT_MAX + 1}))
MISTAKE(made_by_all, begin(); bsp_put(0, other, area, 400, 8))
MISTAKE(direct_get_afar, if (begin()) bsp_direct_get(0, area, 0, &word, 4))
/* clang-format on */

static void out_of_memory(void) {
  if (!begin()) return;
  setrlimit(RLIMIT_AS, &(struct rlimit){(rlim_t)16 << 30, (rlim_t)16 << 30});
  bsp_send(0, NULL, area, (size_t)64 << 30); /* at out_of_memory */
}

static void bytes_beyond_int(void) {
  static char mebibyte[1 << 20];
  if (begin())
    for (int i = 0; i < 2048; i++) bsp_send(1, NULL, mebibyte, sizeof mebibyte);
  bsp_sync();
  bsp_qsize(&word, other); /* at bytes_beyond_int */
}

/* An optimiser would make these two calls one. */
static void twin_calls(void) {
  if (!begin()) return;
  if (word) {
    other[0] = 1;
    bsp_put(0, &word, area, 400, 4);
  } else {
    other[1] = 2;
    bsp_put(0, &word, area, 400, 4); /* at twin_calls */
  }
}

/* An optimiser would make these two functions one. */
__attribute__((noinline)) static void first_twin(size_t offset) {
  bsp_put(0, &word, area, offset, 4);
}
__attribute__((noinline)) static void second_twin(size_t offset) {
  bsp_put(0, &word, area, offset, 4); /* at twin_functions */
}
static void twin_functions(void) {
  if (!begin()) return;
  first_twin((size_t)word);
  second_twin((size_t)word + 400);
}

static int returns_early;
static void early_return(void) { returns_early = begin(); }

int main(int argc, char **argv) {
  /* clang-format off */
  static const Scenario scenarios[] = {
      SCENARIO(put_outside), SCENARIO(get_outside), SCENARIO(send_outside), SCENARIO(push_outside),
      SCENARIO(sync_outside), SCENARIO(end_outside), SCENARIO(qsize_outside),
      SCENARIO(put_after_end), SCENARIO(nested_begin), SCENARIO(begin_zero),
      SCENARIO(begin_negative), SCENARIO(put_to_p), SCENARIO(get_from_negative),
      SCENARIO(send_to_p), SCENARIO(negative_size), SCENARIO(negative_offset),
      SCENARIO(wrapping_offset), SCENARIO(negative_payload), SCENARIO(negative_area),
      SCENARIO(negative_tag_size), SCENARIO(unregistered), SCENARIO(just_pushed), SCENARIO(popped),
      SCENARIO(inside_area), SCENARIO(put_beyond), SCENARIO(get_beyond), SCENARIO(hpput_beyond),
      SCENARIO(hpget_beyond), SCENARIO(direct_get_beyond), SCENARIO(run_of_puts_beyond),
      SCENARIO(beyond_smaller_area), SCENARIO(null_with_size), SCENARIO(null_source),
      SCENARIO(null_destination), SCENARIO(null_payload), SCENARIO(null_tag),
      SCENARIO(null_tag_result), SCENARIO(null_move), SCENARIO(null_hpmove), SCENARIO(null_count),
      SCENARIO(null_tag_size), SCENARIO(pop_unregistered), SCENARIO(extra_push),
      SCENARIO(extra_pop), SCENARIO(different_pops), SCENARIO(different_tag_sizes),
      SCENARIO(lone_tag_size), SCENARIO(early_end), SCENARIO(early_exit),
      SCENARIO(early_exit_of_0), SCENARIO(early_return), SCENARIO(move_from_empty_queue),
      SCENARIO(absurd_tag_size), SCENARIO(absurd_payload), SCENARIO(bytes_beyond_int),
      SCENARIO(made_by_all), SCENARIO(direct_get_afar),
      SCENARIO(out_of_memory), SCENARIO(twin_calls), SCENARIO(twin_functions), {NULL, NULL}};
  /* clang-format on */
  play(scenarios, argc, argv);
  if (returns_early) return 0;
  bsp_sync();
  puts("the mistake went unnoticed");
  bsp_end();
  return 0;
}
