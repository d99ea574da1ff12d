/* Under a launcher, rank 0 leads and runs the whole program, and the other ranks wait for its
 * orders. The ranks of a program that has its own MPI and no bsp_init are equals. */
#ifndef BSP_LAUNCHED_H
#define BSP_LAUNCHED_H

#include "bsp/globals/globals.h"
#include "bsp/section.h"

#include <stdbool.h>

bool bspi_ranks_are_equals(void);
/* Before each section of equals. */
void bspi_start_equals(void);

/* Ends the part of the program that every rank runs, if it has not ended. */
void bspi_start_leading(prologue_end end);

/* On rank 0. `spmd` is NULL if the others have come to this bsp_begin by themselves. */
team *bspi_lead_ranks(int nprocs, spmd_function *spmd);
/* On another rank that has done so. */
team *bspi_join_leader(void);
/* On another rank: enters the sections that rank 0 begins, and exits when it does. */
_Noreturn void bspi_follow_orders(void);

/* When a section that was led has been closed. Returns only on rank 0. */
void bspi_leave_led_section(void);

#endif
