#include "bsp/code.h"

#include "support/hash.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>

/* A place is a hash of the module's name above the offset in that module. */
enum { OFFSET_BITS = 36 };
#define OFFSET_MASK ((UINT64_C(1) << OFFSET_BITS) - 1)

typedef struct {
  uintptr_t start, size;
  uint64_t name;
} module;

typedef struct {
  uintptr_t address; /* to look for, or else */
  uint64_t name;
  module found;
} search;

static module describe(const struct dl_phdr_info *loaded) {
  uintptr_t low = UINTPTR_MAX, high = 0;
  for (int i = 0; i < loaded->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
    if (segment->p_type != PT_LOAD) continue;
    if (segment->p_vaddr < low) low = segment->p_vaddr;
    high = segment->p_vaddr + segment->p_memsz;
  }
  uint64_t name = hash_word(hash_text(basename(loaded->dlpi_name)), 1) << OFFSET_BITS;
  return (module){loaded->dlpi_addr + low, high - low, name};
}

static bool contains(module within, uintptr_t address) {
  return address - within.start < within.size;
}

static int visit(struct dl_phdr_info *loaded, size_t size, void *wanted) {
  (void)size;
  search *query = wanted;
  module candidate = describe(loaded);
  if (query->address ? !contains(candidate, query->address) : candidate.name != query->name)
    return 0;
  query->found = candidate;
  return 1;
}

code_place bspi_code_place(const void *address) {
  static module last;
  if (!contains(last, (uintptr_t)address)) {
    search query = {.address = (uintptr_t)address};
    if (!address || !dl_iterate_phdr(visit, &query)) return 0;
    last = query.found;
  }
  return last.name | ((uintptr_t)address - last.start);
}

const void *bspi_code_address(code_place place) {
  search query = {.name = place & ~OFFSET_MASK};
  if (!place || !dl_iterate_phdr(visit, &query)) return NULL;
  return (const void *)(query.found.start + (place & OFFSET_MASK));
}
