/* The memory behind large tables. A block stays with its holder from one superstep to the next.
 * One that must grow first tries to swap with a larger block that is idle, so that memory follows
 * the traffic of a superstep and not the number of destinations. */
#ifndef MPI_BACKEND_POOL_H
#define MPI_BACKEND_POOL_H

#include "mpi_backend/host.h"

struct block {
  char *base;
  size_t capacity;
  bool shared;
  size_t number; /* of a shared block, in the host's file */
  block **holder;
  uint64_t idle_from;   /* the superstep from which nobody reads it */
  uint64_t last_filled; /* the last superstep that needed a good part of it */
  size_t given_back;    /* its capacity before that */
  uint64_t quiet_since; /* the time at which a sweep first found it little used */
};

typedef struct {
  const host *here;
  uint64_t superstep; /* main exchanges completed */
  uint64_t next_sweep;
  uint64_t quiet_supersteps; /* after so many, a large block is given back */
  block **blocks;
  size_t count, capacity, shared_count;
} pool;

/* Blocks up to this size are never swapped or given back. */
enum { SMALL_BLOCK_BYTES = 64 << 10 };

void bspi_grow_block(pool *memory, block **holder, bool shared, size_t kept, size_t needed);
void bspi_sweep_pool(pool *memory);
void bspi_close_pool(pool *memory);

/* The span may be less than the block: a holder that fills it comes back, and so the pool learns
 * how much is in use. */
static inline span hold_block(pool *memory, block **holder, bool shared, size_t kept,
                              size_t needed) {
  if (!*holder || (*holder)->capacity < needed)
    bspi_grow_block(memory, holder, shared, kept, needed);
  block *held = *holder;
  /* Its readers are done when the exchange after the one that carries it is complete. */
  held->idle_from = memory->superstep + 2;
  size_t granted = SMALL_BLOCK_BYTES + 2 * needed;
  if (granted >= held->capacity / 2) held->last_filled = memory->superstep;
  return (span){held->base, granted < held->capacity ? granted : held->capacity};
}

static inline void end_pool_superstep(pool *memory) {
  if (++memory->superstep == memory->next_sweep) bspi_sweep_pool(memory);
}

#endif
