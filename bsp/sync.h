#ifndef BSP_SYNC_H
#define BSP_SYNC_H

#include "bsp/context.h"

static inline void open_to_direct_gets(void) {
  bspi_publish(bspi_ctx.members, bspi_ctx.superstep, bspi_ctx.areas.bases);
}

/* bsp_sync for a collective, whose own `exchange` lets its data ride behind the tables. */
typedef const delivery *exchange_function(lane *route, vote mine);
void bspi_end_superstep(exchange_function *exchange);

/* Meets the others for the last time, and delivers nothing. Returns the OR of all `flags`. */
uint16_t bspi_end_last_superstep(uint16_t flags);

#endif
