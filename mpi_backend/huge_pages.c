#include "mpi_backend/huge_pages.h"

#include "support/hash.h"
#include "support/memory.h"

#include <sys/mman.h>

enum { COLLAPSE = 25 }; /* MADV_COLLAPSE of Linux 6.1, which older kernels refuse */
enum { HISTORY_BITS = 8, FIRST_COLLAPSE = 4 };

static struct {
  uint64_t range;
  uint64_t loans;
} history[1 << HISTORY_BITS];

void bspi_fill_with_huge_pages(char *start, size_t length) {
  /* Linux passes over a stretch that has no page at all. */
  for (size_t offset = 0; offset < length; offset += HUGE_PAGE_BYTES)
    (void)*(volatile char *)(start + offset);
  madvise(start, length, COLLAPSE);
}

void *bspi_hint_for_huge_pages(size_t length) {
  void *room = mmap(NULL, length + HUGE_PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) return NULL;
  munmap(room, length + HUGE_PAGE_BYTES);
  return (void *)round_up((uintptr_t)room, HUGE_PAGE_BYTES);
}

void bspi_note_lent_memory(const void *bytes, size_t nbytes) {
  uintptr_t start = round_up((uintptr_t)bytes, HUGE_PAGE_BYTES);
  uintptr_t end = ((uintptr_t)bytes + nbytes) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
  if (start >= end) return;
  uint64_t range = hash_word(hash_word(0, start), end);
  size_t index = range >> (64 - HISTORY_BITS);
  uint64_t loans = history[index].range == range ? history[index].loans + 1 : 1;
  history[index].range = range;
  history[index].loans = loans;
  /* The move costs as much as a few loans. It is repeated ever more rarely, in case the memory has
   * been freed and allocated anew. */
  if (loans >= FIRST_COLLAPSE && !(loans & (loans - 1)))
    madvise((void *)start, end - start, COLLAPSE);
}
