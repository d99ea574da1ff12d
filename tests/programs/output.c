/* Standard streams, and the ways in which a job is cut short. */
#include "scenario.h"
#include <signal.h>
#include <unistd.h>

static void write_lines(void) {
  bsp_begin(bsp_nprocs());
  for (int step = 0; step < 20; step++) {
    /* A line of 1,000 bytes, in pieces. */
    printf("%02d %d ", step, bsp_pid());
    for (int i = 0; i < 994; i++) putchar('a' + bsp_pid());
    putchar('\n');
    if (step % 10 == 9) bsp_sync();
  }
  bsp_end();
}

static void long_lines(void) {
  bsp_init(write_lines, 0, NULL);
  puts("before");
  write_lines();
  puts("after");
}

static void superstep_order(void) {
  bsp_begin(bsp_nprocs());
  for (int step = 0; step < 30; step++) {
    if (step % bsp_nprocs() == bsp_pid()) printf("%d\n", step);
    bsp_sync();
  }
  bsp_end();
}

static void unfinished_line(void) {
  bsp_begin(bsp_nprocs());
  if (bsp_pid() == 1) printf("no line end");
  bsp_end();
}

/* Process 0 waits in a sync and process 2 computes, when process 1 does this. */
static void interrupt_with(void (*last_act)(void)) {
  bsp_begin(bsp_nprocs());
  if (bsp_pid() == 1) last_act();
  while (bsp_pid() == 2) pause_ms(1000);
  bsp_sync();
  bsp_end();
}

static void give_up(void) {
  printf("last words");
  bsp_abort("%s %d\n", "gave up at", 42);
}
static void give_up_silently(void) { bsp_abort(NULL); }
static void die(void) { raise(SIGKILL); }

static void abort_inside(void) { interrupt_with(give_up); }
static void abort_with_null(void) { interrupt_with(give_up_silently); }
static void killed(void) { interrupt_with(die); }

static void abort_before(void) {
  bsp_init(write_lines, 0, NULL);
  give_up();
}

static void abort_after(void) {
  bsp_begin(bsp_nprocs());
  bsp_end();
  give_up();
}

static void never_ends(void) {
  bsp_begin(bsp_nprocs());
  printf("%d\n", (int)getpid());
  fflush(stdout);
  while (bsp_pid() == 0) pause_ms(1000);
  bsp_sync();
}

static void count_input(void) {
  bsp_begin(bsp_nprocs());
  bsp_end();
  long count = 0;
  while (getchar() != EOF) count++;
  printf("%ld\n", count);
}

int main(int argc, char **argv) {
  static const Scenario scenarios[] = {SCENARIO(long_lines),
                                       SCENARIO(superstep_order),
                                       SCENARIO(unfinished_line),
                                       SCENARIO(abort_inside),
                                       SCENARIO(abort_with_null),
                                       SCENARIO(killed),
                                       SCENARIO(abort_before),
                                       SCENARIO(abort_after),
                                       SCENARIO(never_ends),
                                       SCENARIO(count_input),
                                       {NULL, NULL}};
  play(scenarios, argc, argv);
  return 0;
}
