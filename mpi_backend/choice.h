/* Which transport a team uses. */
#ifndef MPI_BACKEND_CHOICE_H
#define MPI_BACKEND_CHOICE_H

#include "mpi_backend/team.h"

/* Collective, once the lanes are open. Unless the channel joins all members, it gives the team and
 * its lanes a transport, the same on all. */
void bspi_choose_transport(team *members);

#endif
