/* A section, once its processes exist. */
#ifndef BSP_SECTION_H
#define BSP_SECTION_H

#include "mpi_backend/backend.h"

typedef void spmd_function(void);

/* On a follower: runs `spmd`, whose bsp_begin will find `members` awaiting it. */
void bspi_enter_from_top(team *members, spmd_function *spmd);
/* NULL, except between the top of that function and its bsp_begin. */
team *bspi_awaiting_team(void);

void bspi_open_section(team *members);
void bspi_close_section(void);

/* Leaving the last superstep without bsp_end counts as bsp_end. Outside a section these do nothing.
 */
void bspi_end_implicitly(const char *how);
void bspi_end_at_exit(int status);

#endif
