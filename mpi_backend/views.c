#include "mpi_backend/views.h"

#include "support/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

static void unmap_views_before(view_list *list, uint64_t superstep) {
  for (size_t number = 0; number < list->capacity; number++) {
    view *old = &list->views[number];
    if (!old->base || old->last_used >= superstep) continue;
    munmap(old->base, old->length);
    *old = (view){0};
  }
}

/* Writable, because bsp_hpmove hands out pointers into it. */
static bool resize(view *mapping, int file, off_t offset, size_t length) {
  char *base = mapping->base ? mremap(mapping->base, mapping->length, length, MREMAP_MAYMOVE)
                             : mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
  if (base == MAP_FAILED) return false;
  mapping->base = base;
  mapping->length = length;
  return true;
}

void bspi_map_view(const pool *memory, view_list *list, size_t number, size_t length) {
  const host *here = memory->here;
  list->views = bspi_extend(list->views, &list->capacity, number + 1, sizeof(view));
  view *mapping = &list->views[number];
  off_t offset = block_offset(here, number);
  length = round_up(length + length / 8, SMALL_BLOCK_BYTES);
  if (resize(mapping, here->file, offset, length)) return;
  /* A view takes only address space, so old ones stay until that runs out. */
  unmap_views_before(list, memory->superstep ? memory->superstep - 1 : 0);
  if (!resize(mapping, here->file, offset, length)) bspi_out_of_memory(length);
}

void bspi_close_views(view_list *list) {
  unmap_views_before(list, UINT64_MAX);
  free(list->views);
}
