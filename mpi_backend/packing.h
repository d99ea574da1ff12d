/* Under ulimit -f the host's file is too short to give each shared block a vast range of its own.
 * It is then divided into units, of which a block takes as many in a row as it needs. */
#ifndef MPI_BACKEND_PACKING_H
#define MPI_BACKEND_PACKING_H

#include "mpi_backend/host.h"

enum { UNIT_BYTES = 64 << 10 };

/* A block has `size` bytes from unit `first`, or none. Takes room for `wanted` bytes there, or else
 * elsewhere, and returns its first unit; 0 if the file is full. */
size_t bspi_take_units(const host *here, size_t first, size_t size, size_t wanted);
void bspi_return_units(const host *here, size_t first, size_t size);

#endif
