/* Oxford's level 1, for its C and its Fortran calls. */
#ifndef BSP_COLLECTIVES_LEVEL1_H
#define BSP_COLLECTIVES_LEVEL1_H

#include "bsp/checks.h"
#include "bsp/collectives/collectives.h"

/* Programs define functions of these names themselves, and theirs must win in a static link too.
 * So the library never calls one. */
#define REPLACEABLE __attribute__((weak, visibility("default")))

void bspi_fold(collective_kind kind, oxford_operator *op, const void *src, void *dst, int nbytes);

/* The scalar helpers, as X(name in C, name in Fortran, type, BSPX type, operator). */
#define HELPERS_OF(X, letter, lower, type, code)                                                   \
  X(sum##letter, sum##lower, type, code, BSPX_SUM)                                                 \
  X(product##letter, product##lower, type, code, BSPX_PRODUCT)                                     \
  X(min##letter, min##lower, type, code, BSPX_MIN)                                                 \
  X(max##letter, max##lower, type, code, BSPX_MAX)
#define SCALAR_HELPERS(X)                                                                          \
  HELPERS_OF(X, I, i, int, BSPX_INT)                                                               \
  HELPERS_OF(X, R, r, float, BSPX_FLOAT)                                                           \
  HELPERS_OF(X, D, d, double, BSPX_DOUBLE)                                                         \
  X(all, all, int, BSPX_INT, BSPX_AND)                                                             \
  X(any, any, int, BSPX_INT, BSPX_OR)

#endif
