#ifndef BSP_SPMD_H
#define BSP_SPMD_H

/* On a rank other than 0: stop running the sequential part, enter the sections that rank 0 begins,
 * and exit when it does. */
_Noreturn void bspi_follow_orders(void);

#endif
