/* The collectives, for the calls that are made of them. The caller has entered a section call. */
#ifndef BSP_COLLECTIVES_COLLECTIVES_H
#define BSP_COLLECTIVES_COLLECTIVES_H

#include "bsp/collectives/operators.h"
#include "bsp/collectives/terms.h"

void bspi_broadcast(int root, const void *src, void *dst, size_t nbytes);
void bspi_gather(int root, const void *src, void *dst, size_t nbytes);
void bspi_scatter(int root, const void *src, void *dst, size_t nbytes);
/* `kind` is ALLGATHER, or that of a call which must not be taken for one. */
void bspi_allgather(collective_kind kind, const void *src, void *dst, size_t nbytes);

/* `kind` is from REDUCE to EXSCAN. Only REDUCE has a root; the others pass 0. */
void bspi_reduce(collective_kind kind, int root, const void *src, void *dst, size_t count,
                 const reducer *how);
void bspi_reduce_scalar(collective_kind kind, void *value, bspx_type type, bspx_op op);

#endif
