/* BSP_PROFILE: what the profiler is told of the run. bsp/observe.h says when. */
#ifndef BSP_PROFILE_PROFILER_H
#define BSP_PROFILE_PROFILER_H

#include "bsp/context.h"
#include "bsp/profile/format.h"
#include "support/parameters.h"

/* What one process has for another in a superstep: data, and requests for data. It follows their
 * table, since the table does not tell how many calls made it. */
typedef struct {
  uint64_t given_bytes, asked_bytes;
  uint64_t given_calls, asked_calls;
} tally;
enum { MAX_TALLY_BYTES = sizeof(tally) + 4 };

/* Of one machine: the section, or a group. */
typedef struct profiler {
  transfer_kind kind; /* of one of the superstep's calls */
  int *section_pids;  /* by pid */
  uint64_t identity, supersteps;
  uint32_t depth;
  struct profiler *outer;
} profiler;

/* Collective, for a section and for each group. NULL if the run is not profiled. */
profiler *bspi_open_profiler(void);
void bspi_close_profiler(void);

void bspi_profile_copy_begins(void);
void bspi_profile_copy_ends(void);

/* A call on its slow path: a large one, or at least the first for each partner. */
static inline void profile_transfer(transfer_kind kind, size_t nbytes) {
  bspi_ctx.profiler->kind = kind;
  if (nbytes >= TIMED_COPY_BYTES && kind != BY_GET && kind != BY_HPGET) bspi_profile_copy_begins();
}

/* The stages of a sync: at its top, for each table that leaves, when they arrive, and at its end.
 * The second returns the table's new end. */
void bspi_profile_entry(void);
char *bspi_append_tally(int pid, char *end);
void bspi_profile_arrival(const delivery *tables);
void bspi_profile_exit(void);

/* A collective goes on after it has ended the superstep. These add its bytes, and then those and
 * the time up to now, to that superstep. */
void bspi_profile_piece(int from, int to, size_t nbytes);
void bspi_profile_prolong(void);

#endif
