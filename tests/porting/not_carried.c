/* Globals that cannot be carried, or must not be. The argument picks the case. */
#include "expect.h"

#include <bsp.h>
#include <string.h>

static const char *which;
static int number, own_pid;
static int *on_the_stack, *early_stack;
static FILE *opened_late, *opened_early;
static struct { void *hidden; } handle;

static int is(const char *name) { return strcmp(which, name) == 0; }

static void spmd(void) {
  bsp_begin(bsp_nprocs());
  if (is("stack")) printf("%d\n", on_the_stack[2]);
  if (is("file")) fputs("text", opened_late);
  if (is("void")) printf("%d\n", **(int **)handle.hidden);
  if (is("own")) EXPECT(own_pid == bsp_pid() && early_stack[1] == 5 && fgetc(opened_early) == EOF);
  printf("%d\n", number);
  bsp_end();
}

static void acquire(void) {
  opened_late = tmpfile();
  int **pointers = (int **)malloc(sizeof *pointers);
  if (pointers) *pointers = &number;
  handle.hidden = (void *)pointers;
}

int main(int argc, char **argv) {
  int local[] = {4, 5, 6};
  which = argv[1];
  own_pid = bsp_pid();
  early_stack = local;
  opened_early = fopen("/dev/null", "r");
  bsp_init(spmd, argc, argv);
  number = 3;
  on_the_stack = local;
  acquire();
  spmd();
  on_the_stack = early_stack = NULL;
  return 0;
}
