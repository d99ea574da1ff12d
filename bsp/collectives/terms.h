/* What the processes in a collective must agree on. */
#ifndef BSP_COLLECTIVES_TERMS_H
#define BSP_COLLECTIVES_TERMS_H

#include "support/hash.h"

#include <stddef.h>

typedef enum {
  NO_COLLECTIVE,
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
  SPLIT,
  JOIN
} collective_kind;

/* Fields that a kind has no use for are 0. */
typedef struct {
  uint64_t count; /* of elements, or else of bytes */
  uint64_t element_bytes;
  int32_t root;
  uint16_t kind;
  uint8_t type, op; /* 0 for the user's operator */
} terms;

static inline uint64_t digest_of(terms agreed) {
  uint64_t choices = (uint64_t)agreed.root << 32 | (uint64_t)agreed.kind << 16 |
                     (uint64_t)agreed.type << 8 | agreed.op;
  return hash_word(choices * GOLDEN_RATIO, agreed.count * GOLDEN_RATIO + agreed.element_bytes);
}

/* For a report on two processes that end a superstep differently. */
typedef struct {
  char with[2][64]; /* " with root 3", or nothing */
  const char *rule; /* completes "All processes must"; NULL if neither is in a collective */
} difference;
difference bspi_compare_terms(terms first, terms second);

#endif
