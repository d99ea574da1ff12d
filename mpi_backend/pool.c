#include "mpi_backend/pool.h"

#include "mpi_backend/packing.h"
#include "support/clock.h"
#include "support/fail.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Odd, so that sweeps find each of two alternating blocks idle in turn. */
enum { SWEEP_PERIOD = 15 };
enum { FIRST_QUIET_SUPERSTEPS = 32 };
#define LONGEST_QUIET_TIME (10 * SECOND)

static bool is_large(const block *candidate) { return candidate->capacity > SMALL_BLOCK_BYTES; }

static bool is_mapped(const block *candidate) { return candidate->shared || is_large(candidate); }

static bool is_idle(const pool *memory, const block *candidate) {
  return candidate->idle_from <= memory->superstep;
}

static block *add_block(pool *memory, block **holder, bool shared) {
  block *added = bspi_allocate(1, sizeof *added);
  *added = (block){.shared = shared, .holder = holder};
  const host *here = memory->here;
  if (shared) added->number = 1 + memory->shared_count++ * (size_t)here->count + (size_t)here->seat;
  memory->blocks =
      bspi_extend(memory->blocks, &memory->capacity, memory->count + 1, sizeof(block *));
  return memory->blocks[memory->count++] = added;
}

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

static void swap_holders(block *own, block *better, size_t kept) {
  if (own->base) memcpy(better->base, own->base, kept);
  block **holder = own->holder;
  own->holder = better->holder;
  better->holder = holder;
  *own->holder = own;
  *better->holder = better;
}

static void free_memory(block *freed) {
  if (!is_mapped(freed))
    free(freed->base);
  else if (freed->base)
    munmap(freed->base, freed->capacity);
  freed->base = NULL;
  freed->capacity = 0;
}

static void give_back(const pool *memory, block *idle) {
  idle->given_back = idle->capacity;
  if (idle->shared) {
    fallocate(memory->here->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              block_offset(memory->here, idle->number), (off_t)idle->capacity);
    if (is_packed(memory->here)) bspi_return_units(memory->here, idle->number, idle->capacity);
  }
  free_memory(idle);
}

static char *map_shared(const pool *memory, size_t number, size_t capacity) {
  return mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, memory->here->file,
              block_offset(memory->here, number));
}

/* If the units behind it are taken, the block moves. */
static bool resize_packed(const pool *memory, block *grown, size_t kept, size_t capacity) {
  capacity = round_up(capacity, UNIT_BYTES);
  size_t first = bspi_take_units(memory->here, grown->number, grown->capacity, capacity);
  if (!first) {
    errno = EFBIG;
    return false;
  }
  char *base = map_shared(memory, first, capacity);
  if (base == MAP_FAILED) bspi_out_of_memory(capacity);
  block former = *grown;
  if (former.base && first != former.number) {
    memcpy(base, former.base, kept);
    give_back(memory, &former);
  }
  free_memory(&former);
  grown->number = first;
  grown->base = base;
  grown->capacity = capacity;
  return true;
}

/* Mapped blocks grow without a copy. */
static bool resize(const pool *memory, block *grown, size_t kept, size_t capacity) {
  if (grown->shared && is_packed(memory->here)) return resize_packed(memory, grown, kept, capacity);
  char *base;
  if (!grown->shared && capacity <= SMALL_BLOCK_BYTES) {
    base = bspi_reallocate(grown->base, capacity, 1);
    /* Padding is sent too, and valgrind minds. */
    memset(base + grown->capacity, 0, capacity - grown->capacity);
  } else if (grown->base && is_mapped(grown)) {
    base = mremap(grown->base, grown->capacity, capacity, MREMAP_MAYMOVE);
  } else if (grown->shared) {
    base = map_shared(memory, grown->number, capacity);
  } else {
    base = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) return false;
    madvise(base, capacity, MADV_HUGEPAGE);
    if (grown->base) memcpy(base, grown->base, kept);
    free(grown->base);
  }
  if (base == MAP_FAILED) return false;
  grown->base = base;
  grown->capacity = capacity;
  return true;
}

static void enlarge(pool *memory, block *grown, size_t kept, size_t needed) {
  /* The burst has come back, so wait longer next time. */
  if (grown->given_back && needed >= grown->given_back / 4) {
    memory->quiet_supersteps =
        larger(memory->quiet_supersteps, 2 * (memory->superstep - grown->last_filled));
    grown->given_back = 0;
  }
  size_t least = round_up(needed, grown->shared || needed > SMALL_BLOCK_BYTES ? SMALL_BLOCK_BYTES
                                                                              : CACHE_LINE);
  /* In a packed file, what one block does not use is lost to the others. */
  size_t spare = grown->shared && is_packed(memory->here) ? grown->capacity / 4 : grown->capacity;
  size_t ample = smaller(round_up(grown->capacity + spare, CACHE_LINE), MAX_TABLE_BYTES);
  if (resize(memory, grown, kept, larger(least, ample))) return;
  for (size_t i = 0; i < memory->count; i++)
    if (memory->blocks[i] != grown && is_large(memory->blocks[i]) &&
        is_idle(memory, memory->blocks[i]))
      give_back(memory, memory->blocks[i]);
  if (resize(memory, grown, kept, least)) return;
  if (errno == EFBIG)
    bspi_fail(
        "%zu bytes for one process do not fit in the shared memory, which ulimit -f limits to "
        "%zu bytes for all. Raise that, move less in one superstep, or use bsprun.",
        least, memory->here->unit_count * UNIT_BYTES);
  bspi_out_of_memory(least);
}

void bspi_grow_block(pool *memory, block **holder, bool shared, size_t kept, size_t needed) {
  if (needed > MAX_TABLE_BYTES)
    bspi_fail("%zu bytes for one process in one superstep is more than the limit of %zu. Spread "
              "the data over several supersteps.",
              needed, MAX_TABLE_BYTES);
  if (!*holder) *holder = add_block(memory, holder, shared);
  if (needed > SMALL_BLOCK_BYTES) {
    block *better = find_better(memory, *holder, needed);
    if (better != *holder) swap_holders(*holder, better, kept);
  }
  if ((*holder)->capacity < needed) enlarge(memory, *holder, kept, needed);
  if (is_large(*holder) && memory->next_sweep <= memory->superstep)
    memory->next_sweep = memory->superstep + SWEEP_PERIOD;
}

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

/* Neighbours may still read the shared blocks, which go with the host's file. */
void bspi_close_pool(pool *memory) {
  for (size_t i = 0; i < memory->count; i++) {
    free_memory(memory->blocks[i]);
    free(memory->blocks[i]);
  }
  free(memory->blocks);
}
