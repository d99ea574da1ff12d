/* The life cycle of a program. A scenario is its sequential part. */
#include "scenario.h"
#include <mpi.h>

static int wanted;

/* Process 0 prints the sum of pid + 1 over all processes, which shows who took part. */
static void roll_call(const char *label) {
  int tag_size = 4;
  bsp_set_tagsize(&tag_size);
  EXPECT(tag_size == 0);
  int messages, sum = 0, value = bsp_pid() + 1;
  bsp_qsize(&messages, NULL);
  EXPECT(messages == 0);
  bsp_send(0, NULL, &value, sizeof value);
  bsp_sync();
  for (bsp_qsize(&messages, NULL); messages > 0; messages--) {
    bsp_move(&value, sizeof value);
    sum += value;
  }
  if (bsp_pid() == 0) printf("%s: p %d, sum %d\n", label, bsp_nprocs(), sum);
}

static void first(void) {
  bsp_begin(wanted);
  roll_call("first");
  bsp_end();
}

static void second(void) {
  bsp_begin(wanted);
  roll_call("second");
  bsp_end();
}

static void without_init(void) {
  const int pid = bsp_pid(), available = bsp_nprocs();
  bsp_begin(available);
  EXPECT(bsp_nprocs() == available);
  EXPECT(pid == (getenv("BSP_NPROCS") ? 0 : bsp_pid()));
  roll_call("main");
  bsp_end();
  puts("after");
}

static void with_init(void) {
  bsp_init(first, 0, NULL);
  printf("before: pid %d of %d\n", bsp_pid(), bsp_nprocs());
  wanted = bsp_nprocs();
  first();
  printf("after: pid %d of %d\n", bsp_pid(), bsp_nprocs());
}

static void more_than_available(void) {
  bsp_init(first, 0, NULL);
  wanted = bsp_nprocs() + 2;
  first();
}

static void count_of_process_0(void) {
  bsp_begin(bsp_pid() == 0 ? 2 : 1);
  roll_call("main");
  bsp_end();
}

static void several_sections(void) {
  bsp_init(first, 0, NULL);
  const int counts[] = {2, 3, 1, 3};
  for (int i = 0; i < 4; i++) {
    wanted = counts[i];
    first();
  }
  bsp_init(second, 0, NULL);
  second();
}

static void second_section_without_init(void) {
  wanted = bsp_nprocs();
  first();
  second();
}

static void announce(void) {
  puts("top");
  first();
}

static void entry_at_the_top(void) {
  bsp_init(announce, 0, NULL);
  wanted = bsp_nprocs();
  announce();
}

static void status_after_section(void) {
  with_init();
  exit(7);
}

static void status_without_section(void) {
  bsp_init(first, 0, NULL);
  exit(5);
}

static void no_section(void) {
  bsp_init(first, 0, NULL);
  puts("nothing to do");
}

static void return_without_end(void) {
  bsp_begin(bsp_nprocs());
  roll_call("main");
}

static void exit_without_end(void) {
  return_without_end();
  exit(0);
}

static void pending_registrations(void) {
  int popped, pushed;
  bsp_begin(bsp_nprocs());
  bsp_push_reg(&popped, sizeof popped);
  bsp_sync();
  bsp_pop_reg(&popped);
  bsp_push_reg(&pushed, sizeof pushed);
  bsp_end();
}

static void pending_put(void) {
  int cell = 0, one = 1;
  bsp_begin(bsp_nprocs());
  bsp_push_reg(&cell, sizeof cell);
  bsp_sync();
  if (bsp_pid() == 1) {
    bsp_put(0, &one, &cell, 0, sizeof one); /* at pending_put */
    bsp_send(0, NULL, &one, sizeof one);
  }
  bsp_end();
  printf("cell %d\n", cell);
}

static void pending_bad_pop(void) {
  bsp_begin(bsp_nprocs());
  bsp_pop_reg(&wanted); /* at pending_bad_pop */
  bsp_end();
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void clock_from_begin(void) {
  bsp_nprocs(); /* Starts the library, but must not start the clock. */
  pause_ms(100);
  const double before = now();
  bsp_begin(bsp_nprocs());
  const double start = bsp_time();
  EXPECT(start >= 0 && start <= now() - before);
  pause_ms(20);
  EXPECT(bsp_time() >= start + 0.019 && bsp_time() <= now() - before + 0.001);
  bsp_end();
}

/* The owner has a large put to apply first, and then goes straight on to bsp_end. */
static void direct_get_from_ended(void) {
  static char data[4 << 20];
  bsp_begin(bsp_nprocs());
  bsp_push_reg(data, sizeof data);
  bsp_sync();
  char early = 0, late = 0;
  if (bsp_pid() == 0) {
    memset(data, 'x', sizeof data);
    bsp_put(1, data, data, 0, sizeof data);
  }
  bsp_sync();
  if (bsp_pid() == 0) {
    bsp_direct_get(1, data, sizeof data - 1, &early, 1);
    pause_ms(50);
    bsp_direct_get(1, data, 0, &late, 1);
  }
  bsp_end();
  printf("%c%c\n", early, late);
}

static __attribute__((noinline)) void read_from_returned(void) {
  long local[64];
  for (int i = 0; i < 64; i++) local[i] = bsp_pid();
  bsp_push_reg(local, sizeof local);
  bsp_sync();
  if (bsp_pid() != 0) return;
  pause_ms(50);
  bsp_direct_get(1, local, 0, local, sizeof local);
  for (int i = 0; i < 56; i++) EXPECT(local[i] == 1);
}

static void direct_get_from_returned(void) {
  bsp_begin(bsp_nprocs());
  read_from_returned();
  bsp_end();
}

static void own_mpi(void) {
  int rank, ranks = 0;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int section = 0; section < 2; section++) {
    bsp_begin(bsp_nprocs());
    EXPECT(bsp_pid() == rank);
    roll_call("own");
    MPI_Barrier(MPI_COMM_WORLD);
    bsp_end();
  }
  MPI_Reduce(&(int){1}, &ranks, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("%d ranks go on\n", ranks);
  MPI_Finalize();
}

static void own_mpi_with_init(void) {
  MPI_Init(NULL, NULL);
  with_init();
  MPI_Finalize();
}

int main(int argc, char **argv) {
  /* clang-format off */
  static const Scenario scenarios[] = {
      SCENARIO(without_init), SCENARIO(with_init), SCENARIO(more_than_available),
      SCENARIO(count_of_process_0), SCENARIO(several_sections),
      SCENARIO(second_section_without_init), SCENARIO(entry_at_the_top),
      SCENARIO(status_after_section), SCENARIO(status_without_section), SCENARIO(no_section),
      SCENARIO(return_without_end), SCENARIO(exit_without_end), SCENARIO(pending_registrations),
      SCENARIO(pending_put), SCENARIO(pending_bad_pop), SCENARIO(clock_from_begin),
      SCENARIO(direct_get_from_ended), SCENARIO(own_mpi), SCENARIO(own_mpi_with_init),
      SCENARIO(direct_get_from_returned), {NULL, NULL}};
  /* clang-format on */
  play(scenarios, argc, argv);
  return 0;
}
