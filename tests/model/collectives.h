/* What a COLLECTIVE call says: `variant` says which, `other` is the root, `local` the source and
 * `area` the destination. Reductions XOR their bytes. */
#ifndef TESTS_MODEL_COLLECTIVES_H
#define TESTS_MODEL_COLLECTIVES_H

#include "program.h"

typedef enum {
  BROADCAST,
  GATHER,
  ALLGATHER,
  SCATTER,
  ALLTOALL,
  GATHERV,
  ALLGATHERV,
  SCATTERV,
  ALLTOALLV,
  REDUCE,
  ALLREDUCE,
  SCAN,
  EXSCAN,
  VARIANT_COUNT
} variant;

/* Whether a source has a part for each process, and not one for all. */
static inline bool deals(const call *made) {
  return made->variant == SCATTER || made->variant == ALLTOALL || made->variant == SCATTERV ||
         made->variant == ALLTOALLV;
}

static inline uint32_t part_size(const call *made, unsigned from, unsigned to) {
  if (made->variant < GATHERV || made->variant > ALLTOALLV) return made->size;
  return made->size / 2 * ((from + (deals(made) ? to : 0) + made->size) % 3);
}

static inline bool reaches(const call *made, unsigned from, unsigned to) {
  switch (made->variant) {
  case BROADCAST:
  case SCATTER:
  case SCATTERV: return from == made->other;
  case GATHER:
  case GATHERV:
  case REDUCE: return to == made->other;
  case SCAN: return from <= to;
  case EXSCAN: return from < to;
  default: return true;
  }
}

/* A SPLIT makes two groups. That of the `members` is numbered backwards, and makes the calls up to
 * the JOIN. The other joins at once, and runs ahead. */
static inline bool is_member(const call *split, unsigned pid) { return split->members >> pid & 1; }

#endif
