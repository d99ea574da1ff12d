/* Where the runtime shows its work to those who observe it. A machine that is observed has no fast
 * paths, so that one that is not pays nothing there. */
#ifndef BSP_OBSERVE_H
#define BSP_OBSERVE_H

#include "bsp/checker/checker.h"
#include "bsp/context.h"

static inline void open_observers(void) {
  bspi_ctx.checker = bspi_open_checker();
  bspi_ctx.observed = bspi_ctx.checker;
  if (bspi_ctx.observed) bspi_ctx.fast_nprocs = 0;
}

static inline void close_observers(void) {
  if (bspi_ctx.checker) bspi_close_checker();
}

/* A put, get or send whose arguments are right. `local` is its end in the caller's memory. */
static inline void observe_transfer(transfer_kind kind, int pid, const void *local, size_t nbytes) {
  if (LIKELY(!bspi_ctx.observed)) return;
  if (bspi_ctx.checker) bspi_check_transfer(kind, pid, local, nbytes);
}

/* The checker needs to see the data in the tables. */
static inline bool may_lend(void) { return !bspi_ctx.checker; }

/* The stages of an observed sync. Before the exchange; returns flags for the vote. */
static inline uint16_t observe_departure(void) {
  return bspi_ctx.checker ? bspi_check_departure() : 0;
}

/* After the exchange, before anything is written. */
static inline void observe_arrival(const delivery *tables) {
  if (bspi_ctx.checker) bspi_check_arrival(tables);
}

/* When all has been written. This may end the life of `replies`. */
static inline void observe_writes(const delivery *tables, const delivery *replies,
                                  const char *own_reply) {
  if (bspi_ctx.checker) bspi_check_writes(tables, replies, own_reply);
}

/* Instead of the last two, after a section's last exchange. */
static inline void observe_end(const delivery *met) {
  if (bspi_ctx.checker) bspi_check_end(met);
}

#endif
