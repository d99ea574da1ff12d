/* The state of the BSP machine that this process is part of. */
#ifndef BSP_CONTEXT_H
#define BSP_CONTEXT_H

#include "bsp/registry.h"
#include "mpi_backend/backend.h"

/* Appends to a table or a list. All NULL until the superstep's first call, which so finds no room
 * and takes the slow path. */
typedef struct {
  char *cursor, *limit, *base;
} writer;

static inline bool has_room(const writer *pen, size_t nbytes) {
  return (uintptr_t)pen->cursor + nbytes <= (uintptr_t)pen->limit;
}

static inline size_t bytes_written(const writer *pen) {
  return (uintptr_t)pen->cursor - (uintptr_t)pen->base;
}

typedef struct {
  uint64_t calls, bytes;
} call_totals;

static inline void count_call(call_totals *totals, size_t nbytes) {
  totals->calls++;
  totals->bytes += nbytes;
}

/* What this superstep has for one other process. */
typedef struct {
  writer table;
  short_place run_end; /* of the table's last record, if a put may extend that; else 0 */
  record *run;         /* the last put's record; NULL if there are no puts */
  message_totals messages;
  writer wishes; /* the gets, with where their results go; see gets.h */
  short_place wish_end;
  block *wish_memory;
  call_totals puts, gets; /* for the profiler, which clears them; else they mean nothing */
} peer;
_Static_assert(sizeof(peer) == 128, "the fast paths find a peer with a shift");

typedef struct {
  int borrower;
  const void *bytes;
  size_t nbytes;
} loan;

/* The messages that the last sync delivered, read where they arrived. */
typedef struct {
  record *next; /* NULL when there is none */
  size_t left_in_table, left_in_later_tables, payload_bytes;
  size_t tag_size;
  const arrival *table; /* that `next` lies in */
  const delivery *delivered;
} queue;

typedef struct checker checker;

typedef struct {
  /* A call whose pid is below this may take the fast path. 0 outside a section. */
  unsigned fast_nprocs;
  unsigned uncounted_nprocs; /* the same for a put that is not counted; 0 in a profiled run */
  int nprocs, pid;
  peer *peers;   /* by pid */
  int *partners; /* those that this superstep has something for */
  int partner_count;
  call first_transfer; /* of this superstep */
  size_t tag_size, next_tag_size;
  call_site tag_size_site;
  queue inbox;
  registry areas;
  loan *loans; /* this superstep's unbuffered puts */
  size_t loan_count, loan_capacity;
  bool has_loans; /* lent or borrowed, to be settled before the sync returns */
  uint64_t superstep;
  team *members;
  lane *main_lane, *side_lane;
  bool orders_output;
  bool observed;                   /* see observe.h */
  checker *checker;                /* NULL unless transfers are checked */
  struct profiler *profiler;       /* NULL unless the run is profiled */
  struct collective *collective;   /* NULL until the first one */
  struct outer_machine *outer;     /* that this one is a group of, or NULL */
  delivery *kept_tables;           /* the queue's, after a split; one allocation */
  struct remote_area *last_peeked; /* by pid; NULL until the first bsp_direct_get */
} context;

extern HIDDEN context bspi_ctx;

static inline bool in_section(void) { return bspi_ctx.members; }

void bspi_open_context(team *members);
void bspi_close_context(void);

#endif
