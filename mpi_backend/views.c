#include "mpi_backend/views.h"

#include "mpi_backend/huge_pages.h"
#include "support/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

static void unmap(view *old) {
  if (old->base) munmap(old->base, old->length);
  *old = (view){0};
}

static bool is_unused(const pool *memory, const view *old) {
  return old->idle_from <= memory->superstep && !old->pinned_from;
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

/* This pins the outer team's queue, and the group's board. */
void bspi_lend_views_to_group(const pool *memory, view_list *list) {
  for (size_t number = 0; number < list->capacity; number++) {
    view *outer = &list->views[number];
    if (!outer->pinned_from && !is_unused(memory, outer)) outer->pinned_from = memory->depth;
  }
}

void bspi_take_views_back(const pool *memory, view_list *list) {
  for (size_t number = 0; number < list->capacity; number++) {
    view *used = &list->views[number];
    if (!used->pinned_from) used->idle_from = 0;
    if (used->pinned_from > memory->depth) used->pinned_from = 0;
  }
}

void bspi_close_views(view_list *list) {
  for (size_t number = 0; number < list->capacity; number++) unmap(&list->views[number]);
  free(list->views);
}
