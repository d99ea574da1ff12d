/* A table for a neighbour. Small records gather in a private stage, which stays in this core's
 * cache, and go to the shared block in bulk: see copy_into_table. Large ones go there directly.
 * A table that fits in an envelope never needs a block. */
#ifndef MPI_BACKEND_STAGING_H
#define MPI_BACKEND_STAGING_H

#include "mpi_backend/team.h"

/* Where a table starts in its shared block: far from the offset that large arrays have in their
 * pages, since a copy between nearly equal offsets is slow. */
enum { TABLE_OFFSET = 2048 };

span bspi_staged_table(lane *route, pairing *pair, size_t kept, size_t needed);
/* Completes the first `size` bytes in the shared block, and points the pair at them. */
void bspi_unstage(lane *route, pairing *pair, size_t size);

#endif
