/* Uses OpenMP before a section and inside it. A forked child must not wait for its parent's pool.
 */
#include <bsp.h>

static int count_threads(void) {
  int count = 0;
#pragma omp parallel num_threads(2) reduction(+ : count)
  count++;
  return count;
}

static void spmd(void) {
  bsp_begin(2);
  printf("%d\n", count_threads());
  bsp_end();
}

int main(int argc, char **argv) {
  bsp_init(spmd, argc, argv);
  printf("%d\n", count_threads());
  spmd();
  return 0;
}
