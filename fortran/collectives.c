/* Oxford's level 1 for Fortran. */
#include "bsp/collectives/level1.h"

#define FORTRAN(result, name, ...)                                                                 \
  REPLACEABLE result name##_(__VA_ARGS__);                                                         \
  result name##_(__VA_ARGS__)

#define MOVE(name, move)                                                                           \
  FORTRAN(void, name, const int *root, const void *src, void *dst, const int *nbytes) {            \
    enter_section_call(#name, CALLER);                                                             \
    move(*root, src, dst, (size_t)*nbytes);                                                        \
  }

MOVE(bspbcast, bspi_broadcast)
MOVE(bspgather, bspi_gather)
MOVE(bspscatter, bspi_scatter)

#define FOLD(name, kind)                                                                           \
  FORTRAN(void, name, oxford_operator *op, const void *src, void *dst, const int *nbytes) {        \
    enter_section_call(#name, CALLER);                                                             \
    bspi_fold(kind, op, src, dst, *nbytes);                                                        \
  }

FOLD(bspfold, ALLREDUCE)
FOLD(bspscan, SCAN)

#define HELPER(name, kind, type, code, op)                                                         \
  FORTRAN(type, name, const type *operand) {                                                       \
    enter_section_call(#name, CALLER);                                                             \
    type value = *operand;                                                                         \
    bspi_reduce_scalar(kind, &value, code, op);                                                    \
    return value;                                                                                  \
  }
#define HELPER_AND_PREFIX(c_name, name, type, code, op)                                            \
  HELPER(bsp##name, ALLREDUCE, type, code, op) HELPER(bsp##name##_prefix, SCAN, type, code, op)

SCALAR_HELPERS(HELPER_AND_PREFIX)
