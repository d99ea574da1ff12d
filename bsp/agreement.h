/* What all processes must do alike in a superstep: how they end it, their pushes and pops, and the
 * tag size. Each votes with a digest of these. Only if the digests differ do they tell each other
 * the details: either sizes differ, which is allowed, or the program is wrong. */
#ifndef BSP_AGREEMENT_H
#define BSP_AGREEMENT_H

#include "bsp/context.h"

/* How a process ends its superstep. Others are digests of a call and its arguments. */
enum { BY_SYNC, BY_END };

static inline bool has_proposals(void) {
  return has_changes(&bspi_ctx.areas) || bspi_ctx.next_tag_size != bspi_ctx.tag_size;
}

/* Before the exchange, if has_proposals(). Returns their digest. */
uint64_t bspi_propose(void);
/* After the exchange, on all processes, if the digests differed. */
void bspi_compare_proposals(uint64_t ending);
/* After the transfers, if has_proposals(). */
void bspi_enact_proposals(void);

/* For bsp_end, which lets pushes and pops lapse. */
void bspi_drop_proposals(void);

#endif
