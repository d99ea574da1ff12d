/* Globals that can be carried without their types. */
#include <bsp.h>

static int number = 1, zeroed = 9;
static const char *text = "of";

static void spmd(void) {
  bsp_begin(bsp_nprocs());
  printf("%d %s %d\n", zeroed, text, number);
  number = -1;
  bsp_end();
}

int main(int argc, char **argv) {
  bsp_init(spmd, argc, argv);
  zeroed = 0;
  number = 3;
  if (argc > 1) text = argv[1];
  spmd();
  number = 1;
  spmd();
  return 0;
}
