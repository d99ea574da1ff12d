/* Usage: crashes SCENARIO VICTIM [FILE]. One process goes wrong while the others wait in bsp_sync.
 * All first add their operating system's pid to FILE. */
#include "../programs/scenario.h"

#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Volatile, so that the compiler cannot foresee what they lead to. */
static int *volatile nowhere = (int *)8;
static volatile int zero, sink;
static volatile size_t many = 100;
static char area[100];

static void null_pointer(void) { *nowhere = 1; /* at null_pointer */ }

static void in_memcpy(void) { memcpy(nowhere, area, many); /* at in_memcpy */ }

static void in_put(void) { bsp_put(0, nowhere, area, 0, 8); /* at in_put */ }

static void in_fast_put(void) {
  bsp_put(0, area, area, 0, 8);
  bsp_put(0, nowhere, area, 0, 8); /* at in_fast_put */
}

static void in_sync(void) {
  bsp_get(0, area, 0, nowhere, 8);
  bsp_sync(); /* at in_sync */
}

/* clang-format off */
static int descend(int n) { volatile int x[50] = {n}; return zero ? 0 : descend(n + 1) + x[zero]; } /* at deep_recursion */
/* clang-format on */

static void deep_recursion(void) { sink = descend(0); }

static void beyond_file(void) {
  volatile char *page = mmap(NULL, 1, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0);
  sink = page[0] == 1; /* at beyond_file */
}

/* Not every processor traps on a division by zero, or traps with SIGILL. */
static void arithmetic(void) { raise(SIGFPE); /* at arithmetic */ }
static void illegal(void) { raise(SIGILL); /* at illegal */ }

static void failed_assert(void) { assert(zero); /* at failed_assert */ }

static void damaged_heap(void) {
  char *volatile block = malloc(5000), *volatile guard = malloc(5000);
  free(block);
  free(block); /* NOLINT(clang-analyzer-unix.Malloc) */
  free(guard);
}

static void killed(void) { raise(SIGKILL); }
static void terminated(void) { raise(SIGTERM); }
static void exit_0(void) { exit(0); /* at exit_0 */ }
static void exit_3(void) { exit(3); /* at exit_3 */ }
static void quick_exit_0(void) { _exit(0); }

static sigjmp_buf recovery;
static void recover(int number) { siglongjmp(recovery, number); }

static void own_handler(void) {
  if (!sigsetjmp(recovery, 1)) null_pointer();
  puts("recovered");
}

static void spin(void) {
  while (!zero) continue; /* at spin */
}

static void doze(void) { pause_ms(30000); }
static void stop(void) { raise(SIGSTOP); }

static void slow_supersteps(void) {
  for (int i = 0; i < 5; i++) {
    pause_ms(300);
    bsp_sync();
  }
}

int main(int argc, char **argv) {
  static const Scenario SCENARIOS[] = {SCENARIO(null_pointer),
                                       SCENARIO(in_memcpy),
                                       SCENARIO(in_put),
                                       SCENARIO(in_fast_put),
                                       SCENARIO(in_sync),
                                       SCENARIO(deep_recursion),
                                       SCENARIO(beyond_file),
                                       SCENARIO(arithmetic),
                                       SCENARIO(illegal),
                                       SCENARIO(failed_assert),
                                       SCENARIO(damaged_heap),
                                       SCENARIO(killed),
                                       SCENARIO(terminated),
                                       SCENARIO(exit_0),
                                       SCENARIO(exit_3),
                                       SCENARIO(quick_exit_0),
                                       SCENARIO(own_handler),
                                       SCENARIO(spin),
                                       SCENARIO(doze),
                                       SCENARIO(stop),
                                       SCENARIO(slow_supersteps),
                                       {0}};
  if (argc < 3) bsp_abort("Usage: crashes SCENARIO VICTIM [FILE]\n");
  if (!strcmp(argv[1], "own_handler")) signal(SIGSEGV, recover);
  bsp_begin(bsp_nprocs());
  FILE *pids = argc > 3 ? fopen(argv[3], "a") : NULL;
  if (pids) {
    fprintf(pids, "%d\n", (int)getpid());
    fclose(pids);
  }
  bsp_push_reg(area, sizeof area);
  bsp_sync();
  if (!strcmp(argv[2], "all") || strtol(argv[2], NULL, 10) == bsp_pid())
    play(SCENARIOS, argc, argv);
  bsp_sync(); /* at waiting */
  bsp_end();
  return 0;
}
