/* The C side of fortran_puts.f90. */
#include <bsp.h>

void c_puts(int pid, const double *src, double *area, int count, int stride);

void c_puts(int pid, const double *src, double *area, int count, int stride) {
  for (int i = 0; i < count; i++)
    bsp_put(pid, &src[i], area, (size_t)i * (size_t)stride, sizeof *src);
}
