#include "bsp/collectives/level1.h"

#include "support/fail.h"
#include "support/memory.h"

#include <bsp_level1.h>
#include <math.h>

void bspi_fold(collective_kind kind, oxford_operator *op, const void *src, void *dst, int nbytes) {
  check_size("size", (size_t)nbytes);
  if (!op) bspi_fail("the operator is NULL. Pass a function.");
  bspi_reduce(kind, 0, src, dst, 1, &(reducer){.oxford = op, .element_bytes = (size_t)nbytes});
}

REPLACEABLE void bsp_bcast(int root, void *src, void *dst, int nbytes) {
  enter_section_call("bsp_bcast", CALLER);
  bspi_broadcast(root, src, dst, (size_t)nbytes);
}

REPLACEABLE void bsp_gather(int root, void *src, void *dst, int nbytes) {
  enter_section_call("bsp_gather", CALLER);
  bspi_gather(root, src, dst, (size_t)nbytes);
}

REPLACEABLE void bsp_scatter(int root, void *src, void *dst, int nbytes) {
  enter_section_call("bsp_scatter", CALLER);
  bspi_scatter(root, src, dst, (size_t)nbytes);
}

REPLACEABLE void(bsp_fold)(bspx_any_function *op, void *src, void *dst, int nbytes) {
  enter_section_call("bsp_fold", CALLER);
  bspi_fold(ALLREDUCE, (oxford_operator *)op, src, dst, nbytes);
}

REPLACEABLE void(bsp_scan)(bspx_any_function *op, void *src, void *dst, int nbytes) {
  enter_section_call("bsp_scan", CALLER);
  bspi_fold(SCAN, (oxford_operator *)op, src, dst, nbytes);
}

#define HELPER(name, kind, type, code, op)                                                         \
  REPLACEABLE type name(type value) {                                                              \
    enter_section_call(#name, CALLER);                                                             \
    bspi_reduce_scalar(kind, &value, code, op);                                                    \
    return value;                                                                                  \
  }
#define HELPER_AND_PREFIX(name, fortran_name, type, code, op)                                      \
  HELPER(bsp_##name, ALLREDUCE, type, code, op) HELPER(bsp_##name##_prefix, SCAN, type, code, op)

SCALAR_HELPERS(HELPER_AND_PREFIX)

REPLACEABLE int bsp_constantI(int value) {
  enter_section_call("bsp_constantI", CALLER);
  int extremes[] = {value, ~value};
  reducer how = reducer_for(BSPX_INT, BSPX_MAX);
  bspi_reduce(ALLREDUCE, 0, extremes, extremes, 2, &how);
  return extremes[0] == ~extremes[1];
}

/* NaN comes last. */
static int by_value(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
}

/* A double holds a value of each of the four types exactly. */
static double sort_over_processes(const char *name, call_site site, double value) {
  enter_section_call(name, site);
  double *values = bspi_allocate((size_t)bspi_ctx.nprocs, sizeof value);
  bspi_allgather(ALLGATHER, &value, values, sizeof value);
  qsort(values, (size_t)bspi_ctx.nprocs, sizeof value, by_value);
  value = values[bspi_ctx.pid];
  free(values);
  return value;
}

#define SORT(name, type)                                                                           \
  REPLACEABLE type name(type value) { return (type)sort_over_processes(#name, CALLER, value); }

SORT(bsp_sortI, int)
SORT(bsp_sortR, float)
SORT(bsp_sortD, double)
SORT(bsp_sortC, char)
