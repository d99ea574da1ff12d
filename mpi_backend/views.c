#include "mpi_backend/views.h"

#include "mpi_backend/huge_pages.h"
#include "support/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

static void unmap(view *old) {
  if (old->base) munmap(old->base, old->length);
  *old = (view){0};
}

/* An outer team's queue, and a group's board, lie in views that were last used before the group. */
static bool is_unused(const pool *memory, const view *old) {
  return old->last_used + 1 < memory->superstep &&
         (!memory->depth || old->last_used > memory->first_superstep);
}

static bool resize(const host *here, view *mapping, size_t number, size_t length) {
  if (!bspi_map_from_file(here, number, &mapping->base, mapping->length, length)) return false;
  mapping->length = length;
  return true;
}

void bspi_map_view(const pool *memory, view_list *list, size_t number, size_t length) {
  list->views = bspi_extend(list->views, &list->capacity, number + 1, sizeof(view));
  view *mapping = &list->views[number];
  length = round_up(length + length / 8,
                    length > HUGE_BLOCK_BYTES ? HUGE_PAGE_BYTES : SMALL_BLOCK_BYTES);
  if (resize(memory->here, mapping, number, length)) return;
  /* A view takes only address space, so old ones stay until that runs out. */
  for (view *old = list->views; old < list->views + list->capacity; old++)
    if (is_unused(memory, old)) unmap(old);
  if (!resize(memory->here, mapping, number, length)) bspi_out_of_memory(length);
}

void bspi_close_views(view_list *list) {
  for (size_t number = 0; number < list->capacity; number++) unmap(&list->views[number]);
  free(list->views);
}
