/* BSP_TIMEOUT: ends a job in which a superstep lasts too long, and says where its processes are. */
#ifndef BSP_TIMEOUT_H
#define BSP_TIMEOUT_H

#include "bsp/call.h"
#include "mpi_backend/backend.h"

#include <stdatomic.h>

/* Both do nothing unless BSP_TIMEOUT is set. */
void bspi_start_watchdog(team *section);
void bspi_stop_watchdog(void);

/* Counts arrivals at the ends of supersteps, and returns from them; so it is odd while we wait. */
extern HIDDEN _Atomic uint64_t bspi_progress;

static inline void note_progress(void) {
  uint64_t progress = atomic_load_explicit(&bspi_progress, memory_order_relaxed);
  atomic_store_explicit(&bspi_progress, progress + 1, memory_order_relaxed);
}

#endif
