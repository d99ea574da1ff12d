#include "mpi_backend/block.h"

#include "mpi_backend/huge_pages.h"
#include "mpi_backend/packing.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static bool is_in_units(const host *here, const block *candidate) {
  return candidate->shared && is_packed(here);
}

void bspi_unmap_block(block *freed) {
  if (!freed->shared && !is_large(freed))
    free(freed->base);
  else if (freed->base)
    munmap(freed->base, freed->capacity);
  freed->base = NULL;
  freed->capacity = freed->ready = 0;
}

void bspi_give_back_block(const host *here, block *idle) {
  if (idle->shared)
    fallocate(here->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              block_offset(here, idle->number), (off_t)idle->capacity);
  if (is_in_units(here, idle)) bspi_return_units(here, idle->number, idle->capacity);
  bspi_unmap_block(idle);
}

/* If the units behind it are taken, the block moves. */
static bool resize_in_units(const host *here, block *grown, size_t kept, size_t capacity) {
  size_t first = bspi_take_units(here, grown->number, grown->capacity, capacity);
  if (!first) {
    errno = EFBIG;
    return false;
  }
  block former = *grown;
  grown->number = first;
  grown->base = NULL;
  if (!bspi_map_from_file(here, first, &grown->base, 0, capacity)) bspi_out_of_memory(capacity);
  if (former.base && first != former.number) {
    memcpy(grown->base, former.base, kept);
    bspi_give_back_block(here, &former);
  }
  bspi_unmap_block(&former);
  return true;
}

static bool resize_private(block *grown, size_t kept, size_t capacity) {
  char *base;
  if (capacity <= SMALL_BLOCK_BYTES) {
    base = bspi_reallocate(grown->base, capacity, 1);
    /* Padding is sent too, and valgrind minds. */
    memset(base + grown->capacity, 0, capacity - grown->capacity);
  } else if (is_large(grown)) {
    base = mremap(grown->base, grown->capacity, capacity, MREMAP_MAYMOVE);
    if (base == MAP_FAILED) return false;
  } else {
    base = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) return false;
    madvise(base, capacity, MADV_HUGEPAGE);
    if (grown->base) memcpy(base, grown->base, kept);
    free(grown->base);
  }
  grown->base = base;
  return true;
}

static size_t capacity_for(const host *here, const block *grown, size_t needed, bool with_spare) {
  /* In a packed file, what one block does not use is lost to the others. */
  size_t spare = !with_spare ? 0 : is_in_units(here, grown) ? grown->capacity / 4 : grown->capacity;
  size_t wanted = larger(needed, smaller(grown->capacity + spare, MAX_TABLE_BYTES));
  if (is_in_units(here, grown)) return round_up(wanted, UNIT_BYTES);
  /* MPI pins the pages of a private one for each message, which is quicker when they are few. */
  if (grown->shared ? wanted > HUGE_BLOCK_BYTES : needed >= HUGE_PAGE_BYTES / 2)
    return round_up(wanted, HUGE_PAGE_BYTES);
  return round_up(wanted,
                  grown->shared || wanted > SMALL_BLOCK_BYTES ? SMALL_BLOCK_BYTES : CACHE_LINE);
}

bool bspi_enlarge_block(const host *here, block *grown, size_t kept, size_t needed,
                        bool with_spare) {
  size_t capacity = capacity_for(here, grown, needed, with_spare);
  bool done = is_in_units(here, grown) ? resize_in_units(here, grown, kept, capacity)
              : grown->shared
                  ? bspi_map_from_file(here, grown->number, &grown->base, grown->capacity, capacity)
                  : resize_private(grown, kept, capacity);
  if (done) grown->capacity = capacity;
  return done;
}

/* Linux gives huge pages to private memory when it is first touched, but to a file only when asked.
 * A file's small pages cost ten times a copy on their first use. */
void bspi_ready_block(const host *here, block *used, size_t needed) {
  if (!used->shared || is_packed(here) || used->capacity <= HUGE_BLOCK_BYTES) {
    used->ready = used->capacity;
  } else if (needed <= HUGE_BLOCK_BYTES) {
    used->ready = HUGE_BLOCK_BYTES;
  } else {
    size_t from = used->ready / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    used->ready = round_up(needed, HUGE_PAGE_BYTES);
    bspi_fill_with_huge_pages(used->base + from, used->ready - from);
  }
}
