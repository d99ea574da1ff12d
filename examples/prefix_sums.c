/* The running sums of the first n odd numbers, which are the squares.
 *
 *   bspcc -O2 prefix_sums.c -o prefix_sums && bsprun -n 4 ./prefix_sums [N]
 *
 * Each process sums its block, and sends the total to all later processes. Messages need no
 * registration. BSP cost: 2 n/p + p + (p-1) g + l. */
#include "example.h"

static void prefix_sums(uint64_t *x, size_t length) {
  uint64_t total = 0;
  for (size_t i = 0; i < length; i++) x[i] = total += x[i];
  for (int t = bsp_pid() + 1; t < bsp_nprocs(); t++) bsp_send(t, NULL, &total, sizeof total);
  bsp_sync();

  uint64_t before = 0;
  for (int t = 0; t < bsp_pid(); t++) {
    bsp_move(&total, sizeof total);
    before += total;
  }
  for (size_t i = 0; i < length; i++) x[i] += before;
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  const size_t n = argument(argc, argv, 1, 1000000, 1, 1000000000);
  const size_t start = block_start(bsp_pid(), n), length = block_length(bsp_pid(), n);
  uint64_t *x = allocate(length, sizeof *x);
  for (size_t i = 0; i < length; i++) x[i] = 2 * (start + i) + 1;

  prefix_sums(x, length);

  for (size_t i = 0; i < length; i++)
    if (x[i] != (start + i + 1) * (start + i + 1)) bsp_abort("Sum %zu is wrong.\n", start + i);
  bsp_sync(); /* All have checked. */
  if (bsp_pid() == 0) printf("All %zu running sums are squares (p = %d).\n", n, bsp_nprocs());
  free(x);
  bsp_end();
  return 0;
}
