/* Prompts for numbers and adds them up. The first argument says where: "before" bsp_init, "after"
 * it or "inside" the section; "raw" is before it with read(2); "quit" and "fail" leave before it.
 */
#define _POSIX_C_SOURCE 200809L
#include "expect.h"

#include <bsp.h>
#include <string.h>
#include <unistd.h>

static const char *where;
static long sum;

static int is(const char *place) { return strcmp(where, place) == 0; }

/* Like many a student's loop, this one never ends on an empty input. */
static void ask(void) {
  printf("numbers? ");
  for (long number = -1; number != 0;) {
    char line[32];
    if (fgets(line, sizeof line, stdin)) sum += number = strtol(line, NULL, 10);
  }
  puts("thanks");
}

static void spmd(void) {
  bsp_begin(bsp_nprocs());
  if (bsp_pid() != 0) EXPECT(getchar() == EOF);
  if (is("inside")) {
    bsp_push_reg(&sum, sizeof sum);
    if (bsp_pid() == 0) ask();
    bsp_sync();
    bsp_get(0, &sum, 0, &sum, sizeof sum);
    bsp_sync();
  }
  printf("sum %ld\n", sum);
  bsp_end();
}

int main(int argc, char **argv) {
  where = argv[1];
  if (is("before") || is("quit") || is("no-init")) ask();
  if (is("quit")) return 3;
  if (is("raw")) EXPECT(read(STDIN_FILENO, &sum, 1) == 1);
  if (is("fail")) { /* as when a file exists on process 0's host only */
    if (bsp_pid() != 0) return 1;
    sum = 6;
  }
  if (!is("no-init")) bsp_init(spmd, argc, argv);
  if (is("after")) ask();
  spmd();
  return 0;
}
