/* Heat flow in a square plate of n x n points whose rim is held at 0.
 *
 *   bspcc -O2 heat.c -o heat && bsprun -n 4 ./heat [N [STEPS]]
 *
 * Each process has a strip of rows, with a copy of the neighbours' nearest row above and below. The
 * plate starts as a sine bump, which every step shrinks by a known factor.
 * BSP cost of a step: 5 n^2/p + 2 n g + l. */
#include "example.h"

#include <math.h>

static double angle(size_t index, size_t n) { return acos(-1) * (double)index / (double)(n + 1); }
static double bump(size_t row, size_t column, size_t n) {
  return sin(angle(row, n)) * sin(angle(column, n));
}

/* Rows 1 to `rows` are ours. */
static void share_edges(double *plate, size_t rows, size_t n) {
  const int s = bsp_pid();
  const size_t width = n + 2, row_bytes = width * sizeof *plate;
  if (s > 0)
    bsp_put(s - 1, plate + width, plate, (block_length(s - 1, n) + 1) * row_bytes, row_bytes);
  if (s < bsp_nprocs() - 1) bsp_put(s + 1, plate + rows * width, plate, 0, row_bytes);
  bsp_sync();
}

static void diffuse(const double *restrict old, double *restrict next, size_t rows, size_t n) {
  const size_t width = n + 2;
  for (size_t row = 1; row <= rows; row++)
    for (size_t i = row * width + 1; i <= row * width + n; i++)
      next[i] = 0.2 * (old[i] + old[i - 1] + old[i + 1] + old[i - width] + old[i + width]);
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  const size_t p = (size_t)bsp_nprocs();
  const size_t n = argument(argc, argv, 1, p > 200 ? p : 200, p, 100000);
  const size_t steps = argument(argc, argv, 2, 200, 0, 1000000000);
  const size_t above = block_start(bsp_pid(), n), rows = block_length(bsp_pid(), n), width = n + 2;

  double *plates[2];
  for (int i = 0; i < 2; i++) {
    plates[i] = allocate((rows + 2) * width, sizeof(double));
    bsp_push_reg(plates[i], (rows + 2) * width * sizeof(double));
  }
  for (size_t row = 1; row <= rows; row++)
    for (size_t column = 1; column <= n; column++)
      plates[0][row * width + column] = bump(above + row, column, n);
  bsp_sync();

  const double start = bsp_time();
  for (size_t step = 0; step < steps; step++) {
    share_edges(plates[step % 2], rows, n);
    diffuse(plates[step % 2], plates[1 - step % 2], rows, n);
  }
  const double seconds = bsp_time() - start;

  const double left = pow(0.2 + 0.8 * cos(angle(1, n)), (double)steps);
  for (size_t row = 1; row <= rows; row++)
    for (size_t column = 1; column <= n; column++)
      if (!(fabs(plates[steps % 2][row * width + column] - left * bump(above + row, column, n)) <
            1e-9))
        bsp_abort("Row %zu, column %zu is wrong.\n", above + row, column);
  for (int i = 0; i < 2; i++) bsp_pop_reg(plates[i]);
  bsp_sync();
  for (int i = 0; i < 2; i++) free(plates[i]);
  if (bsp_pid() == 0)
    printf("After %zu steps, %.1f%% of the heat is left (p = %zu, %.3g s).\n", steps, 100 * left, p,
           seconds);
  bsp_end();
  return 0;
}
