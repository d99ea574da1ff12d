/* BSP_PROFILE: what the profiler is told of the run. bsp/observe.h says when. */
#ifndef BSP_PROFILE_PROFILER_H
#define BSP_PROFILE_PROFILER_H

#include "bsp/context.h"
#include "support/parameters.h"

/* What one process has for another in a superstep: data, and requests for data. It follows their
 * table, since the table does not tell how many calls made it. */
typedef struct {
  uint64_t given_bytes, asked_bytes;
  uint64_t given_calls, asked_calls;
} tally;

/* Of one machine: the section, or a group. */
typedef struct profiler {
  tally *tallies;     /* by pid */
  transfer_kind kind; /* of the superstep's last call */
  int *section_pids;  /* by pid */
  uint64_t identity, supersteps;
  uint32_t depth;
  struct profiler *outer;
} profiler;

/* Collective, for a section and for each group. NULL if the run is not profiled. */
profiler *bspi_open_profiler(void);
void bspi_close_profiler(void);

/* From this size the copy that a call makes is timed, and so is not taken for computing. */
enum { TIMED_COPY_BYTES = 8192 };
void bspi_profile_copy_begins(void);
void bspi_profile_copy_ends(void);

static inline void profile_transfer(profiler *own, transfer_kind kind, int pid, size_t nbytes) {
  tally *to = &own->tallies[pid];
  own->kind = kind;
  if (kind == BY_GET || kind == BY_HPGET) {
    to->asked_bytes += nbytes;
    to->asked_calls++;
  } else {
    to->given_bytes += nbytes + (kind >= BY_SEND ? bspi_ctx.tag_size : 0);
    to->given_calls++;
    if (UNLIKELY(nbytes >= TIMED_COPY_BYTES)) bspi_profile_copy_begins();
  }
}

/* The stages of a sync: at its top, once the tables are posted, when they arrive, and at its end.
 */
void bspi_profile_entry(void);
void bspi_profile_posted(void);
void bspi_profile_arrival(const delivery *tables);
void bspi_profile_exit(void);

/* A collective goes on after it has ended the superstep. These add its bytes, and then those and
 * the time up to now, to that superstep. */
void bspi_profile_piece(int from, int to, size_t nbytes);
void bspi_profile_prolong(void);

#endif
