/* The inner product of x = (1, 2, ..., n) with itself, checked against n(n+1)(2n+1)/6.
 *
 *   bspcc -O2 inner_product.c -o inner_product
 *   bsprun -n 4 ./inner_product 100000
 *
 * The vector is distributed cyclically. Each process sums its own products and puts that sum to
 * all others, so the BSP cost of inner_product() is 2 ceil(n/p) + p + (p-1) g + 2 l. */
#include <bsp.h>
#include <inttypes.h>

/* The largest length for which the check's arithmetic fits in 64 bits. */
enum { MAX_LENGTH = 2000000 };

static uint64_t *allocate(size_t count) {
  uint64_t *array = calloc(count + 1, sizeof *array); /* calloc(0) may give NULL */
  if (!array) bsp_abort("No memory for %zu numbers.\n", count);
  return array;
}

/* Every process passes its own part of x and y, and gets the whole inner product. */
static uint64_t inner_product(const uint64_t *x, const uint64_t *y, size_t local_length) {
  const int p = bsp_nprocs();
  uint64_t *sums = allocate((size_t)p);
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

static uint64_t parse_length(const char *text) {
  char *end;
  const long length = strtol(text, &end, 10);
  if (*end || length < 1 || length > MAX_LENGTH)
    bsp_abort("The length must be a number from 1 to %d, not '%s'.\n", MAX_LENGTH, text);
  return (uint64_t)length;
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  const uint64_t n = argc > 1 ? parse_length(argv[1]) : 100000;
  const uint64_t p = (uint64_t)bsp_nprocs(), s = (uint64_t)bsp_pid();

  const size_t local_length = (n + p - s - 1) / p;
  uint64_t *x = allocate(local_length);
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
