/* Every process puts its pid to its right-hand neighbour in a ring.
 *
 *   bspcc hello.c -o hello && bsprun -n 4 ./hello
 *
 * BSP cost: g + 2 l. */
#include <bsp.h>

int main(void) {
  bsp_begin(bsp_nprocs());
  const int p = bsp_nprocs(), s = bsp_pid();

  int left = -1;
  bsp_push_reg(&left, sizeof left);
  bsp_sync(); /* Now others may write to `left`. */

  bsp_put((s + 1) % p, &s, &left, 0, sizeof s);
  bsp_sync(); /* Now they have. */

  if (left != (s + p - 1) % p) bsp_abort("Process %d got %d.\n", s, left);
  printf("Hello from process %d of %d. On my left is %d.\n", s, p, left);
  bsp_end();
  return 0;
}
