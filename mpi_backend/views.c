#include "mpi_backend/views.h"

#include "support/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

static void unmap_views_before(view_list *lists, int count, uint64_t superstep) {
  for (int seat = 0; seat < count; seat++)
    for (size_t number = 0; number < lists[seat].capacity; number++) {
      view *old = &lists[seat].views[number];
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

void bspi_map_view(const pool *memory, view_list *lists, int seat, size_t number, size_t length) {
  const host *here = memory->here;
  view_list *list = &lists[seat];
  list->views = bspi_extend(list->views, &list->capacity, number + 1, sizeof(view));
  view *mapping = &list->views[number];
  off_t offset = block_offset(here, seat, number);
  length = round_up(length + length / 8, SMALL_BLOCK_BYTES);
  if (resize(mapping, here->file, offset, length)) return;
  /* A view takes only address space, so old ones stay until that runs out. */
  unmap_views_before(lists, here->count, memory->superstep ? memory->superstep - 1 : 0);
  if (!resize(mapping, here->file, offset, length)) bspi_out_of_memory(length);
}

void bspi_close_views(view_list *lists, int count) {
  unmap_views_before(lists, count, UINT64_MAX);
  for (int seat = 0; seat < count; seat++) free(lists[seat].views);
  free(lists);
}
