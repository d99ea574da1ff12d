/* Arrays that count from 1, as in Numerical Recipes, among ordinary ones with end pointers. */
#include "expect.h"

#include <bsp.h>

enum { N = 9, LARGE = 100000, PAIRS = 50 };

struct wide {
  double parts[4];
};

static float *floats;
static double *large, **matrix, *ordinary[PAIRS], *shifted[PAIRS], *starts[PAIRS], *ends[PAIRS];
static struct wide *wides;

/* Through an integer, since compilers reject such a pointer when they can see it. */
static void *from_one(size_t count, size_t size) {
  volatile uintptr_t address = (uintptr_t)calloc(count, size);
  return (void *)(address - size);
}

static void spmd(void) {
  bsp_begin(bsp_nprocs());
  EXPECT(floats[1] == 1 && floats[N] == N && large[LARGE] == 5 && wides[LARGE].parts[3] == 6);
  for (int i = 1; i <= N; i++) EXPECT(matrix[i][1] == i && matrix[i][N] == -i);
  for (int i = 0; i < PAIRS; i++) {
    EXPECT(ordinary[i][N - 1] == i && shifted[i][1] == -i && shifted[i][N] == i);
    EXPECT(ends[i] - starts[i] == N && ends[i][-1] == i);
  }
  for (int i = 1; i <= N; i++) free(matrix[i] + 1);
  free((void *)(matrix + 1));
  free(large + 1);
  puts("ok");
  bsp_end();
}

int main(int argc, char **argv) {
  bsp_init(spmd, argc, argv);
  floats = from_one(N, sizeof *floats);
  floats[1] = 1, floats[N] = N;
  large = from_one(LARGE, sizeof *large);
  large[LARGE] = 5;
  wides = from_one(LARGE, sizeof *wides);
  wides[LARGE].parts[3] = 6;
  matrix = (double **)from_one(N, sizeof *matrix);
  for (int i = 1; i <= N; i++) {
    matrix[i] = from_one(N, sizeof **matrix);
    matrix[i][1] = i, matrix[i][N] = -i;
  }
  for (int i = 0; i < PAIRS; i++) {
    ordinary[i] = (double *)from_one(N, sizeof(double)) + 1;
    shifted[i] = from_one(N, sizeof(double));
    starts[i] = (double *)from_one(N, sizeof(double)) + 1;
    ends[i] = starts[i] + N;
    ordinary[i][N - 1] = shifted[i][N] = ends[i][-1] = i;
    shifted[i][1] = -i;
  }
  spmd();
  return 0;
}
