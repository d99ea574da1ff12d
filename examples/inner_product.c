/* The inner product of x = (1, 2, ..., n) with itself, checked against n(n+1)(2n+1)/6.
 *
 *   bspcc -O2 inner_product.c -o inner_product
 *   bsprun -n 4 ./inner_product 100000
 *
 * The vector is distributed cyclically. Each process sums its own products and puts that sum to
 * all others, so the BSP cost of inner_product() is 2 ceil(n/p) + p + (p-1) g + 2 l. */
#include "example.h"

#include <inttypes.h>

/* The largest length for which the check's arithmetic fits in 64 bits. */
enum { MAX_LENGTH = 2000000 };

/* Every process passes its own part of x and y, and gets the whole inner product. */
static uint64_t inner_product(const uint64_t *x, const uint64_t *y, size_t local_length) {
  const int p = bsp_nprocs();
  uint64_t *sums = allocate((size_t)p, sizeof *sums);
  bsp_push_reg(sums, (size_t)p * sizeof *sums);
  bsp_sync();

  uint64_t sum = 0;
  for (size_t i = 0; i < local_length; i++) sum += x[i] * y[i];
  for (int t = 0; t < p; t++) bsp_put(t, &sum, sums, (size_t)bsp_pid() * sizeof sum, sizeof sum);
  bsp_pop_reg(sums);
  bsp_sync();

  uint64_t total = 0;
  for (int t = 0; t < p; t++) total += sums[t];
  free(sums);
  return total;
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  const uint64_t n = argument(argc, argv, 1, 100000, 1, MAX_LENGTH);
  const uint64_t p = (uint64_t)bsp_nprocs(), s = (uint64_t)bsp_pid();

  const size_t local_length = (n + p - s - 1) / p;
  uint64_t *x = allocate(local_length, sizeof *x);
  for (size_t i = 0; i < local_length; i++) x[i] = i * p + s + 1;
  const uint64_t result = inner_product(x, x, local_length);
  free(x);

  const uint64_t expected = n * (n + 1) * (2 * n + 1) / 6;
  if (result != expected) bsp_abort("Got %" PRIu64 " instead of %" PRIu64 ".\n", result, expected);
  if (s == 0)
    printf("The sum of the first %" PRIu64 " squares is %" PRIu64 " (p = %" PRIu64 ").\n", n,
           result, p);
  bsp_end();
  return 0;
}
