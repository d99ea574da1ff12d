/* C = A B for n x n matrices, each distributed in strips of rows.
 *
 *   bspcc -O2 matrix_product.c -o matrix_product && bsprun -n 4 ./matrix_product [N]
 *
 * A process gets the strips of B one at a time, each from a different owner than the others do, so
 * that no owner serves more than one. BSP cost: 2 n^3/p + n^2 g + (p + 1) l. */
#include "example.h"

static void multiply(const double *a, const double *b, double *c, size_t n) {
  const int p = bsp_nprocs(), s = bsp_pid();
  const size_t rows = block_length(s, n);
  double *strip = allocate((n / (size_t)p + 1) * n, sizeof *strip);
  bsp_push_reg(b, rows * n * sizeof *b);
  bsp_sync();

  for (int turn = 0; turn < p; turn++) {
    const int owner = (s + turn) % p;
    const size_t first = block_start(owner, n), length = block_length(owner, n);
    bsp_get(owner, b, 0, strip, length * n * sizeof *b);
    if (turn == p - 1) bsp_pop_reg(b);
    bsp_sync();

    for (size_t i = 0; i < rows; i++)
      for (size_t k = 0; k < length; k++)
        for (size_t j = 0; j < n; j++) c[i * n + j] += a[i * n + first + k] * strip[k * n + j];
  }
  free(strip);
}

/* With A(i,k) = i + k and B(k,j) = k - j, the sum over k has a closed form. Doubles hold it
 * exactly. */
static double expected(double i, double j, double n) {
  return (n - 1) * n * (2 * n - 1) / 6 + (i - j) * (n - 1) * n / 2 - n * i * j;
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  const size_t n = argument(argc, argv, 1, 200, 1, 50000);
  const size_t first = block_start(bsp_pid(), n), size = block_length(bsp_pid(), n) * n;
  double *a = allocate(3 * size, sizeof *a), *b = a + size, *c = b + size;
  for (size_t at = 0; at < size; at++) {
    const size_t row = first + at / n, column = at % n;
    a[at] = (double)row + (double)column;
    b[at] = (double)row - (double)column;
  }

  multiply(a, b, c, n);

  for (size_t at = 0; at < size; at++) {
    const size_t row = first + at / n, column = at % n;
    if (c[at] != expected((double)row, (double)column, (double)n))
      bsp_abort("C(%zu,%zu) is wrong.\n", row, column);
  }
  bsp_sync(); /* All have checked. */
  if (bsp_pid() == 0) printf("The %zu x %zu product is right (p = %d).\n", n, n, bsp_nprocs());
  free(a);
  bsp_end();
  return 0;
}
