/* Started bare, process 0 forks its followers at each bsp_begin, and they exit at bsp_end. */
#ifndef BSP_BARE_H
#define BSP_BARE_H

#include "bsp/section.h"

/* A follower returns from this only if there is no `spmd` to enter. */
team *bspi_fork_followers(int nprocs, spmd_function *spmd);
/* When the section has been closed. Returns only on process 0. */
void bspi_leave_bare_section(void);

#endif
