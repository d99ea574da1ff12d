/* A collective is a series of rounds. In each, processes offer bytes to others, all exchange, and
 * each finds the pieces that were offered to it. The first round rides behind the superstep's
 * tables and ends that superstep. Later ones use the side lane, and so leave the new queue alone.
 */
#ifndef BSP_COLLECTIVES_ROUNDS_H
#define BSP_COLLECTIVES_ROUNDS_H

#include "bsp/collectives/layout.h"
#include "bsp/collectives/terms.h"
#include "bsp/context.h"

/* No process sends to more others than this where a tree can do instead. */
enum { MAX_FAN = 32 };
/* Up to this size a part is sent straight to every process, even to several on one host. */
enum { TINY_BYTES = 128 };

typedef enum { IN_PLACE, IN_TABLE, IN_BULLETIN, BY_LOAN } conveyance;

typedef struct {
  const char *bytes;
  size_t nbytes, offset;
  size_t portion; /* of `nbytes`, that goes in this round */
  int pid;
  conveyance way;
} offer;

typedef struct {
  const char *bytes; /* NULL if they are still with their lender */
  size_t nbytes, offset;
  int source;
} piece;

typedef struct collective {
  terms agreed;
  /* What the caller's source held at the call. The first round may move it to a copy. */
  const char *source;
  size_t source_bytes;
  bool has_ended_superstep, has_loans, has_bulletin, has_more;
  offer *offers;
  size_t offer_count, offer_capacity;
  piece *pieces; /* by ascending source; valid until the next round */
  size_t piece_count, piece_capacity;
  delivery tables; /* the superstep's, without the pieces */
  size_t *bounds;  /* room for where each process's part starts, and the last one ends */
  layout hosts;
  size_t round_bytes; /* what a process gives its neighbours in a round, if that can be divided */
  block *source_copy, *borrowed, *results, *partial_results[2];
} collective;

/* Checks the source, of which this process may have 0 bytes. At least one round must follow. */
collective *bspi_begin_collective(terms agreed, const void *source, size_t source_bytes);
/* When the result is complete. */
void bspi_end_collective(void);
/* Checks the destination, and copies the source if writing there could harm it. That is not so if
 * they overlap only because `harmless` is the destination. */
void bspi_check_destination(collective *op, const void *target, size_t nbytes,
                            const void *harmless);
void bspi_copy_source(collective *op);
void bspi_close_collective(collective *op);

/* `offset` says where the bytes belong in the receiver's target. Offering nothing does nothing. The
 * same bytes, offered to neighbours one after another, are written once. */
void bspi_offer(collective *op, int pid, const void *bytes, size_t nbytes, size_t offset);

/* One round, after which every offer is a whole piece that can be read. */
void bspi_collect(collective *op);

/* Large offers move in portions, which stay in the cache and are read while the next are written.
 * bspi_start_delivery is the first round. bspi_finish_delivery writes its pieces, and runs the
 * rest. With `ends`, the offsets of a source's pieces count from ends[source]. */
void bspi_start_delivery(collective *op);
void bspi_finish_delivery(collective *op, char *target, const size_t *ends);

static inline void deliver(collective *op, char *target) {
  bspi_start_delivery(op);
  bspi_finish_delivery(op, target, NULL);
}

static inline char *scratch(block **holder, size_t nbytes) {
  return bspi_scratch(bspi_ctx.members, holder, 0, nbytes).base;
}

/* The branching of a tree whose edges each carry `nbytes`. */
static inline int fan_for(size_t nbytes) {
  size_t fan = (32 << 10) / (nbytes + 1);
  return fan < 2 ? 2 : fan > MAX_FAN ? MAX_FAN : (int)fan;
}

#endif
