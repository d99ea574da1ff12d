/* The memory of one table: private, or a stretch of the host's file. pool.h says who has which. */
#ifndef MPI_BACKEND_BLOCK_H
#define MPI_BACKEND_BLOCK_H

#include "mpi_backend/host.h"

struct block {
  char *base;
  size_t capacity;
  size_t ready; /* of that, the bytes that need no bspi_ready_block before they are used */
  bool shared;
  size_t number; /* of a shared block, in the host's file */

  /* The pool's. */
  block **holder;       /* NULL once the group that held it has ended */
  unsigned depth;       /* in groups, of its holder */
  unsigned pinned_from; /* the depth from which an outer team still needs it, or 0 */
  uint64_t idle_from;   /* the superstep from which nobody reads it */
  uint64_t last_filled; /* the last superstep that needed a good part of it */
  size_t given_back;    /* its capacity before that */
  uint64_t quiet_since; /* the time at which a sweep first found it little used */
};

/* Blocks up to this size are never swapped or given back. */
enum { SMALL_BLOCK_BYTES = 64 << 10 };

static inline bool is_large(const block *candidate) {
  return candidate->capacity > SMALL_BLOCK_BYTES;
}

/* Gives it room for `needed` bytes, and `with_spare` for more, and keeps the first `kept`. Leaves
 * errno set when it fails. */
bool bspi_enlarge_block(const host *here, block *grown, size_t kept, size_t needed,
                        bool with_spare);
void bspi_ready_block(const host *here, block *used, size_t needed);

/* The first leaves a shared block's contents in the file, for those who still read them. */
void bspi_unmap_block(block *freed);
void bspi_give_back_block(const host *here, block *idle);

#endif
