/* A section, once its processes exist. */
#ifndef BSP_SECTION_H
#define BSP_SECTION_H

#include "mpi_backend/backend.h"

void bspi_open_section(team *members);
/* `status` is the exit status of a process that leaves without bsp_end, and else 0. */
void bspi_close_section(int status);

#endif
