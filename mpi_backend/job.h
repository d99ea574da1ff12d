#ifndef MPI_BACKEND_JOB_H
#define MPI_BACKEND_JOB_H

#include "mpi_backend/host.h"

/* Where this host's processes settle who reports an error; NULL outside a section. */
void bspi_job_use_board(board *shared);

/* For a signal handler: whether the caller is the first on this host to have something to say. */
bool bspi_job_try_claim(void);

#endif
