/* Both C and C++. */
#include <bsp_level1.h>
#include <bspx.h>

static void add(int *sum, int *left, int *right, int *nbytes) {
  *sum = *left + *right + *nbytes - (int)sizeof *sum;
}

int main(void) {
  int own, prefix, sum;
  bsp_begin(bsp_nprocs());
  own = bsp_pid() + 1;
  bsp_scan(add, &own, &prefix, sizeof own);
  bsp_fold(add, &prefix, &sum, sizeof own);
  bsp_end();
  printf("%d\n", sum);
  return 0;
}
