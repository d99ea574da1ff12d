/* Sets globals before the ranks part ways. The arguments are the case, and "init" to use bsp_init.
 * With NUMBERS_ONLY, no global points to the heap. */
#define _POSIX_C_SOURCE 200809L
#include "expect.h"

#include <bsp.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MANY = 100000 };

static char which[16];
static long os_pid, sparse[MANY];
static int coins[64], descriptor;
static int me, right, next, given, with_default, set_late;
#ifndef NUMBERS_ONLY
static struct {
  long os_pid;
  FILE *file;
} * context;
static long *aliased, *freed, *own_block, *filled, *cleared, *unused;
#endif

static int is(const char *name) { return strcmp(which, name) == 0; }

static void expect_same_everywhere(void *bytes, size_t size) {
  char *theirs = malloc(size);
  bsp_push_reg(bytes, size);
  bsp_sync();
  bsp_get(0, bytes, 0, theirs, size);
  bsp_pop_reg(bytes);
  bsp_sync();
  EXPECT(theirs && memcmp(theirs, bytes, size) == 0);
  free(theirs);
}

static void set_by_chance(void) {
  os_pid = getpid();
  sparse[os_pid * 1000 % MANY] = 1;
  descriptor = open("/dev/urandom", O_RDONLY);
  EXPECT(read(descriptor, coins, sizeof coins) == sizeof coins);
  for (int i = 0; i < 64; i++) coins[i] &= 1;
#ifndef NUMBERS_ONLY
  context = malloc(sizeof *context);
  freed = malloc(900);
  if (!context) abort();
  context->os_pid = os_pid;
  context->file = fopen("/dev/zero", "r");
  aliased = calloc(2, sizeof *aliased);
  if (aliased) aliased[0] = os_pid;
  free(freed);
#endif
}

static void check_chance(void) {
  expect_same_everywhere(&os_pid, sizeof os_pid);
  expect_same_everywhere(sparse, sizeof sparse);
  expect_same_everywhere(coins, sizeof coins);
  EXPECT(read(descriptor, coins, sizeof coins) == sizeof coins);
#ifndef NUMBERS_ONLY
  EXPECT(context->os_pid == os_pid && fgetc(context->file) == 0 && aliased[0] == os_pid);
#endif
}

static void set_by_pid(void) {
  with_default = 10;
  me = bsp_pid();
  right = me + 1;
  set_late = 100 + me;
  if (is("ring")) next = right % bsp_nprocs();
  char line[16];
  if (me == 0 && fgets(line, sizeof line, stdin))
    given = with_default = (int)strtol(line, NULL, 10);
#ifndef NUMBERS_ONLY
  own_block = malloc(sizeof *own_block);
  if (own_block) *own_block = me;
  filled = malloc(300 * sizeof *filled);
  cleared = calloc(MANY, sizeof *cleared);
  unused = malloc(300 * sizeof *unused);
  if (is("filled") && me == 0 && filled && cleared) filled[100] = cleared[MANY / 2] = 5;
#endif
}

static void check_pid(int with_init) {
  EXPECT(me == bsp_pid() && right == me + 1 && given == 42 && with_default == 42);
  EXPECT(!is("ring") || next == right % bsp_nprocs());
  EXPECT(set_late == (with_init ? 7 : 100 + me));
#ifndef NUMBERS_ONLY
  EXPECT(*own_block == me && filled && unused && (me == 0 || cleared[MANY / 2] == 0));
#endif
}

static void check(int with_init) {
  check_chance();
  if (!is("chance")) check_pid(with_init);
  puts("ok");
}

static void spmd(void) {
  bsp_begin(bsp_nprocs());
  check(1);
  bsp_end();
}

int main(int argc, char **argv) {
  snprintf(which, sizeof which, "%s", argv[1]);
  set_by_chance();
  if (!is("chance")) set_by_pid();
  if (argc > 2) {
    bsp_init(spmd, argc, argv);
    set_late = 7;
    spmd();
    return 0;
  }
#ifndef NUMBERS_ONLY
  long *volatile local = aliased;
#endif
  bsp_begin(bsp_nprocs());
  check(0);
#ifndef NUMBERS_ONLY
  EXPECT(local == aliased);
#endif
  bsp_end();
  return 0;
}
