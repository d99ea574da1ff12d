#include "mpi_backend/pool.h"

#include "mpi_backend/packing.h"
#include "support/clock.h"
#include "support/fail.h"
#include "support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Odd, so that sweeps find each of two alternating blocks idle in turn. */
enum { SWEEP_PERIOD = 15 };
enum { FIRST_QUIET_SUPERSTEPS = 32 };
#define LONGEST_QUIET_TIME (10 * SECOND)

static bool is_idle(const pool *memory, const block *candidate) {
  return candidate->idle_from <= memory->superstep && !candidate->pinned_from;
}

static block *new_block(pool *memory, bool shared) {
  block *added = bspi_allocate(1, sizeof *added);
  const host *here = memory->here;
  added->shared = shared;
  if (shared) added->number = 1 + memory->shared_count++ * (size_t)here->count + (size_t)here->seat;
  if (added->number >= MAX_SHARED_BLOCKS)
    bspi_fail(
        "the %d processes on this host need more than the limit of %d shared tables. Use fewer "
        "processes a host, or fewer levels of groups.",
        here->count, MAX_SHARED_BLOCKS);
  memory->blocks =
      bspi_extend(memory->blocks, &memory->capacity, memory->count + 1, sizeof(block *));
  return memory->blocks[memory->count++] = added;
}

/* The largest that a group has left, up to `most` bytes, or else a new one. */
static block *unheld_block(pool *memory, bool shared, size_t most) {
  block *best = NULL;
  for (size_t i = 0; shared && i < memory->count; i++) {
    block *left = memory->blocks[i];
    if (left->holder || !left->shared || left->capacity > most || !is_idle(memory, left)) continue;
    if (!best || left->capacity > best->capacity) best = left;
  }
  return best ? best : new_block(memory, shared);
}

static void hand_to(block **holder, unsigned depth, block *handed) {
  handed->holder = holder;
  handed->depth = depth;
  if (holder) *holder = handed;
}

/* ---- Growing ---- */

/* The smallest idle block that is large enough, or else the largest that beats `own`. */
static block *find_better(const pool *memory, block *own, size_t needed) {
  block *best = own;
  for (size_t i = 0; i < memory->count; i++) {
    block *other = memory->blocks[i];
    if (other->shared != own->shared || !is_large(other) || !is_idle(memory, other)) continue;
    if (best->capacity < needed ? other->capacity > best->capacity
                                : other->capacity >= needed && other->capacity < best->capacity)
      best = other;
  }
  return best;
}

static void swap_holders(const pool *memory, block *own, block *better, size_t kept) {
  if (own->base) memcpy(better->base, own->base, kept);
  block **holder = own->holder;
  own->idle_from = better->idle_from;
  hand_to(better->holder, better->depth, own);
  hand_to(holder, memory->depth, better);
}

static void give_back(const pool *memory, block *idle) {
  idle->given_back = idle->capacity;
  bspi_give_back_block(memory->here, idle);
}

static void enlarge(pool *memory, block *grown, size_t kept, size_t needed) {
  /* The burst has come back, so wait longer next time. */
  if (grown->given_back && needed >= grown->given_back / 4) {
    memory->quiet_supersteps =
        larger(memory->quiet_supersteps, 2 * (memory->superstep - grown->last_filled));
    grown->given_back = 0;
  }
  if (bspi_enlarge_block(memory->here, grown, kept, needed, true)) return;
  for (size_t i = 0; i < memory->count; i++)
    if (memory->blocks[i] != grown && is_large(memory->blocks[i]) &&
        is_idle(memory, memory->blocks[i]))
      give_back(memory, memory->blocks[i]);
  if (bspi_enlarge_block(memory->here, grown, kept, needed, false)) return;
  if (errno == EFBIG)
    bspi_fail(
        "%zu bytes for one process do not fit in the shared memory, which ulimit -f limits to "
        "%zu bytes for all. Raise that, move less in one superstep, or use bsprun.",
        needed, memory->here->unit_count * UNIT_BYTES);
  bspi_out_of_memory(needed);
}

void bspi_grow_block(pool *memory, block **holder, bool shared, size_t kept, size_t needed) {
  if (needed > MAX_TABLE_BYTES)
    bspi_fail("%zu bytes for one process in one superstep is more than the limit of %zu. Spread "
              "the data over several supersteps.",
              needed, MAX_TABLE_BYTES);
  if (!*holder) hand_to(holder, memory->depth, unheld_block(memory, shared, SMALL_BLOCK_BYTES));
  if (needed > larger(SMALL_BLOCK_BYTES, (*holder)->capacity)) {
    block *better = find_better(memory, *holder, needed);
    if (better != *holder) swap_holders(memory, *holder, better, kept);
  }
  if ((*holder)->capacity < needed) enlarge(memory, *holder, kept, needed);
  if ((*holder)->ready < needed) bspi_ready_block(memory->here, *holder, needed);
  if (is_large(*holder) && memory->next_sweep <= memory->superstep)
    memory->next_sweep = memory->superstep + SWEEP_PERIOD;
}

/* ---- Giving back ---- */

static bool has_been_quiet(const pool *memory, block *large, uint64_t time) {
  uint64_t supersteps = memory->superstep - large->last_filled;
  if (supersteps < FIRST_QUIET_SUPERSTEPS) {
    large->quiet_since = time;
    return false;
  }
  return supersteps >= memory->quiet_supersteps || time - large->quiet_since > LONGEST_QUIET_TIME;
}

void bspi_sweep_pool(pool *memory) {
  uint64_t time = read_clock(CLOCK_MONOTONIC_COARSE);
  for (size_t i = 0; i < memory->count; i++) {
    block *swept = memory->blocks[i];
    if (!is_large(swept)) continue;
    if (has_been_quiet(memory, swept, time) && is_idle(memory, swept))
      give_back(memory, swept);
    else
      memory->next_sweep = memory->superstep + SWEEP_PERIOD;
  }
}

static void free_block(block *freed) {
  bspi_unmap_block(freed);
  free(freed);
}

/* Neighbours may still read the shared blocks, which go with the host's file. */
void bspi_close_pool(pool *memory) {
  for (size_t i = 0; i < memory->count; i++) free_block(memory->blocks[i]);
  free(memory->blocks);
}

/* ---- Groups ----
 * A group's exchanges say nothing of the readers outside it. So what the outer team still needs is
 * pinned, and its count of supersteps goes on from where it stood. */

const block *bspi_block_for_group(pool *memory, size_t size) {
  block *taken = unheld_block(memory, true, SMALL_BLOCK_BYTES + 2 * size);
  if (taken->capacity < size) enlarge(memory, taken, 0, size);
  taken->idle_from = UINT64_MAX;
  taken->last_filled = memory->superstep;
  hand_to(NULL, memory->depth + 1, taken);
  return taken;
}

uint64_t bspi_lend_pool_to_group(pool *memory) {
  memory->depth++;
  for (size_t i = 0; i < memory->count; i++) {
    block *outer = memory->blocks[i];
    if (!outer->pinned_from && !is_idle(memory, outer)) outer->pinned_from = memory->depth;
  }
  uint64_t outer_first_superstep = memory->first_superstep;
  memory->first_superstep = memory->superstep;
  return outer_first_superstep;
}

/* The group's other members have left it by the end of the outer team's next exchange. */
static void take_block_back(const pool *memory, block *used, uint64_t rewound) {
  if (used->pinned_from > memory->depth) used->pinned_from = 0;
  if (used->depth > memory->depth) {
    hand_to(NULL, memory->depth, used);
    used->idle_from = memory->superstep + 1;
  }
  used->last_filled -= rewound; /* which may wrap, and keeps its distance from the present */
}

void bspi_take_pool_back(pool *memory, uint64_t outer_first_superstep) {
  uint64_t rewound = memory->superstep - memory->first_superstep;
  memory->depth--;
  memory->superstep = memory->first_superstep;
  memory->first_superstep = outer_first_superstep;
  memory->next_sweep = memory->superstep + 1;
  size_t kept = 0;
  for (size_t i = 0; i < memory->count; i++) {
    block *used = memory->blocks[i];
    take_block_back(memory, used, rewound);
    if (used->holder || used->shared || is_large(used))
      memory->blocks[kept++] = used;
    else
      free_block(used);
  }
  memory->count = kept;
}
