/* Under a launcher, rank 0 runs the sequential part of the program and tells the other ranks,
 * which sleep meanwhile, when to enter a section and when to exit. */
#ifndef BSP_ORDERS_H
#define BSP_ORDERS_H

#include "bsp/section.h"

typedef struct {
  int nprocs;          /* 0 means that the job is over */
  spmd_function *spmd; /* NULL if the ranks are to go on from their own bsp_begin */
} order;

/* On rank 0. An order for a section takes the changed globals along. */
void bspi_give_order(order given);
/* On the other ranks. */
order bspi_await_order(void);

#endif
