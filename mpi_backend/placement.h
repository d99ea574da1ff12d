/* Putting each process on a core of its own (BSP_BIND). */
#ifndef MPI_BACKEND_PLACEMENT_H
#define MPI_BACKEND_PLACEMENT_H

#include "mpi_backend/team.h"

void bspi_place_process(const team *members);
void bspi_unplace_process(void);

/* For a process that has waited long: leaves a CPU that it shares with a neighbour. */
void bspi_keep_apart(void);

#endif
