/* The C side of fortran_calls.f90: the same work, case by case. */
#include <bsp_level1.h>
#include <bspx.h>

enum { PUT = 1, PUT_WITH_GAPS, GET, MESSAGE, SYNC, SUM, BROADCAST, ALLREDUCE };

void work_in_c(int kind, int next, double *own, double *area, int count);

void work_in_c(int kind, int next, double *own, double *area, int count) {
  const size_t word = sizeof *own, n = (size_t)count;
  switch (kind) {
  case PUT:
    for (size_t i = 0; i < n; i++) bsp_put(next, &own[i], area, i * word, word);
    bsp_sync();
    break;
  case PUT_WITH_GAPS:
    for (size_t i = 0; i < n; i++) bsp_put(next, &own[i], area, 2 * i * word, word);
    bsp_sync();
    break;
  case GET:
    for (size_t i = 0; i < n; i++) bsp_get(next, area, 2 * i * word, &own[i], word);
    bsp_sync();
    break;
  case MESSAGE:
    for (size_t i = 0; i < n; i++) bsp_send(next, NULL, &own[i], word);
    bsp_sync();
    for (size_t i = 0; i < n; i++) bsp_move(&own[i], word);
    break;
  case SYNC:
    for (size_t i = 0; i < n; i++) bsp_sync();
    break;
  case SUM:
    for (size_t i = 0; i < n; i++) area[i] = bsp_sumD(own[i]);
    break;
  case BROADCAST:
    for (size_t i = 0; i < n; i++) bsp_bcast(0, &own[i], &area[i], sizeof *own);
    break;
  case ALLREDUCE:
    for (size_t i = 0; i < n; i++) bspx_allreduce(&own[i], &area[i], 1, BSPX_DOUBLE, BSPX_SUM);
    break;
  }
}
