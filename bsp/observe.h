/* Where the runtime shows its work to those who observe it. The checker closes the fast paths, and
 * the profiler reads the peers' totals at the sync, so that a normal run pays nothing in a call. */
#ifndef BSP_OBSERVE_H
#define BSP_OBSERVE_H

#include "bsp/checker/checker.h"
#include "bsp/context.h"
#include "bsp/profile/profiler.h"
#include "bsp/timeout.h"
#include "support/settings.h"

static inline void open_observers(void) {
  bspi_ctx.checker = bspi_open_checker();
  bspi_ctx.profiler = bspi_open_profiler();
  if (bspi_ctx.checker) bspi_ctx.fast_nprocs = 0;
  bspi_ctx.uncounted_nprocs = bspi_ctx.profiler ? 0 : bspi_ctx.fast_nprocs;
  bspi_ctx.observed = bspi_ctx.checker || bspi_ctx.profiler || bspi_settings.timeout;
}

static inline void close_observers(void) {
  if (bspi_ctx.checker) bspi_close_checker();
  if (bspi_ctx.profiler) bspi_close_profiler();
}

/* A put, get or send on its slow path, whose arguments are right. `local` is its end in the
 * caller's memory. */
static inline void observe_transfer(transfer_kind kind, int pid, const void *local, size_t nbytes) {
  if (LIKELY(!bspi_ctx.observed)) return;
  if (bspi_ctx.checker) bspi_check_transfer(kind, pid, local, nbytes);
  if (bspi_ctx.profiler) profile_transfer(kind, nbytes);
}

/* When that call, if it is a put or send, has done its copying. */
static inline void observe_copied(size_t nbytes) {
  if (nbytes >= TIMED_COPY_BYTES && bspi_ctx.profiler) bspi_profile_copy_ends();
}

/* The checker needs to see the data in the tables. */
static inline bool may_lend(void) { return !bspi_ctx.checker; }

/* The stages of an observed sync. Before the exchange; returns flags for the vote. */
static inline uint16_t observe_departure(void) {
  note_progress();
  if (bspi_ctx.profiler) bspi_profile_entry();
  return bspi_ctx.checker ? bspi_check_departure() : 0;
}

/* When the table for `pid` is complete up to `end`. Returns its new end. */
static inline char *observe_table(int pid, char *end) {
  return UNLIKELY(bspi_ctx.profiler) ? bspi_append_tally(pid, end) : end;
}

/* After the exchange, before anything is written. */
static inline void observe_arrival(const delivery *tables) {
  if (bspi_ctx.profiler) bspi_profile_arrival(tables);
  if (bspi_ctx.checker) bspi_check_arrival(tables);
}

/* When all has been written. This may end the life of `replies`. */
static inline void observe_writes(const delivery *tables, const delivery *replies,
                                  const char *own_reply) {
  if (bspi_ctx.checker) bspi_check_writes(tables, replies, own_reply);
}

/* When the next superstep has begun. */
static inline void observe_return(void) {
  if (bspi_ctx.profiler) bspi_profile_exit();
  note_progress();
}

/* Instead of the last three, after a section's last exchange. */
static inline void observe_end(const delivery *met) {
  if (bspi_ctx.checker) bspi_check_end(met);
  observe_return();
}

#endif
