/* As programs for other BSPlib libraries do, this defines some names of level 1 in its own way, and
 * takes others from the library with bsp.h alone. */
#include <bsp.h>

void bsp_bcast(double *x);
long bsp_sumI(const char *text);
int bsp_maxI(int value);

void bsp_bcast(double *x) { *x = 2.5; }

long bsp_sumI(const char *text) { return text[0]; }

int main(void) {
  double x;
  bsp_begin(bsp_nprocs());
  bsp_bcast(&x);
  int highest = bsp_maxI(bsp_pid());
  bsp_end();
  printf("%g %ld %d\n", x, bsp_sumI("A"), highest);
  return 0;
}
