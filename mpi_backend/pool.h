/* The blocks behind a section's tables. A block stays with its holder from one superstep to the
 * next. One that must grow first tries to swap with a larger block that is idle, so that memory
 * follows the traffic of a superstep and not the number of destinations.
 *
 * Groups draw on the section's pool, and so find pages that have been touched before. */
#ifndef MPI_BACKEND_POOL_H
#define MPI_BACKEND_POOL_H

#include "mpi_backend/block.h"

typedef struct {
  const host *here;         /* the section's */
  uint64_t superstep;       /* main exchanges completed, by the present team and those around it */
  unsigned depth;           /* in groups */
  uint64_t first_superstep; /* of the present team */
  uint64_t next_sweep;
  uint64_t quiet_supersteps; /* after so many, a large block is given back */
  block **blocks;
  size_t count, capacity, shared_count;
} pool;

void bspi_grow_block(pool *memory, block **holder, bool shared, size_t kept, size_t needed);
void bspi_sweep_pool(pool *memory);
void bspi_close_pool(pool *memory);

/* Shared memory for the whole life of the group that is about to be entered. */
const block *bspi_block_for_group(pool *memory, size_t size);
/* What the first returns is for the second. */
uint64_t bspi_lend_pool_to_group(pool *memory);
void bspi_take_pool_back(pool *memory, uint64_t outer_first_superstep);

/* The span may be less than the block: a holder that fills it comes back, and so the pool learns
 * how much is in use. */
static inline span hold_block(pool *memory, block **holder, bool shared, size_t kept,
                              size_t needed) {
  if (!*holder || (*holder)->ready < needed) bspi_grow_block(memory, holder, shared, kept, needed);
  block *held = *holder;
  /* Its readers are done when the exchange after the one that carries it is complete. */
  held->idle_from = memory->superstep + 2;
  size_t granted = SMALL_BLOCK_BYTES + 2 * needed;
  if (granted >= held->capacity / 2) held->last_filled = memory->superstep;
  return (span){held->base, granted < held->ready ? granted : held->ready};
}

static inline void end_pool_superstep(pool *memory) {
  if (++memory->superstep == memory->next_sweep) bspi_sweep_pool(memory);
}

#endif
