/* The collective in progress, and the care of its caller's buffers. */
#ifndef BSP_COLLECTIVES_STATE_H
#define BSP_COLLECTIVES_STATE_H

#include "bsp/checks.h"
#include "bsp/collectives/layout.h"
#include "bsp/collectives/terms.h"
#include "bsp/profile/profiler.h"
#include "bsp/queue.h"
#include "bsp/sync.h"
#include "support/fail.h"

/* For round_bytes, where exchanges are quick and where they are not. */
enum { QUICK_ROUND_BYTES = 128 << 10, SLOW_ROUND_BYTES = 2 << 20 };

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
  uint64_t digest; /* of those */
  /* What the caller's source held at the call. The first round may move it to a copy. */
  const char *source;
  size_t source_bytes;
  bool has_ended_superstep, has_loans, has_bulletin, has_large, has_more;
  lane *aside; /* for the rounds after the first */
  offer *offers;
  size_t offer_count, offer_capacity;
  piece *pieces; /* by ascending source; valid until the next round */
  size_t piece_count, piece_capacity;
  uint64_t word; /* for bspi_exchange_words */
  const arrival *words;
  delivery tables; /* the superstep's, without the pieces */
  size_t *bounds;  /* room for where each process's part starts, and the last one ends */
  layout hosts;
  size_t envelope_share; /* the most for a neighbour that does without the bulletin */
  size_t round_bytes; /* what a process gives its neighbours in a round, if that can be divided */
  block *source_copy, *borrowed, *results, *partial_results[2];
} collective;

collective *bspi_open_collective(void);
void bspi_close_collective(collective *op);

void bspi_copy_source(collective *op);
/* Whether the superstep's puts or gets could write to the source. */
bool bspi_is_source_at_risk(const collective *op);

static inline char *scratch(block **holder, size_t nbytes) {
  return bspi_scratch(bspi_ctx.members, holder, 0, nbytes).base;
}

static inline bool overlaps(const void *one, size_t one_bytes, const void *other,
                            size_t other_bytes) {
  return (uintptr_t)one < (uintptr_t)other + other_bytes &&
         (uintptr_t)other < (uintptr_t)one + one_bytes && one_bytes && other_bytes;
}

/* Checks the source, of which this process may have 0 bytes. At least one round must follow. */
ALWAYS_INLINE collective *begin_collective(terms agreed, const void *source, size_t source_bytes) {
  if ((unsigned)agreed.root >= (unsigned)bspi_ctx.nprocs)
    bspi_fail("root %d is out of range: the processes are numbered 0 to %d.", agreed.root,
              bspi_ctx.nprocs - 1);
  if (source_bytes) check_pointer("source", source);
  collective *op = LIKELY(bspi_ctx.collective) ? bspi_ctx.collective : bspi_open_collective();
  op->agreed = agreed;
  op->digest = digest_of(agreed);
  op->source = source;
  op->source_bytes = source_bytes;
  op->has_ended_superstep = false;
  /* The queue lies in tables that their senders refill once this superstep has ended. */
  if (bspi_ctx.inbox.delivered && bspi_lies_in_queue(source)) bspi_copy_source(op);
  return op;
}

/* Also copies the source if writing to `target` could harm it. That is not so if they overlap only
 * because the target is `harmless`. */
ALWAYS_INLINE void check_destination(collective *op, const void *target, size_t nbytes,
                                     const void *harmless) {
  if (!nbytes) return;
  check_pointer("destination", target);
  if (bspi_ctx.inbox.delivered && bspi_lies_in_queue(target))
    bspi_fail("the destination is a message from bsp_hpmove, which is gone when this call ends the "
              "superstep. Pass memory of your own.");
  if (target != harmless && overlaps(target, nbytes, op->source, op->source_bytes))
    bspi_copy_source(op);
}

/* When the result is complete. */
static inline void end_collective(void) {
  open_to_direct_gets();
  if (UNLIKELY(bspi_ctx.profiler)) bspi_profile_prolong();
}

#endif
