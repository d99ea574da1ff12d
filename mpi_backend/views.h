/* This process's mappings of its neighbours' shared blocks. */
#ifndef MPI_BACKEND_VIEWS_H
#define MPI_BACKEND_VIEWS_H

#include "mpi_backend/pool.h"

typedef struct {
  char *base;
  size_t length;
  uint64_t idle_from;   /* as for a block */
  unsigned pinned_from; /* likewise */
} view;

/* By block number. */
typedef struct {
  view *views;
  size_t capacity;
} view_list;

void bspi_map_view(const pool *memory, view_list *list, size_t number, size_t length);
void bspi_close_views(view_list *list);

/* Each follows its like for the pool. */
void bspi_lend_views_to_group(const pool *memory, view_list *list);
void bspi_take_views_back(const pool *memory, view_list *list);

/* The first `length` bytes of a neighbour's block. */
static inline char *view_block(const pool *memory, view_list *list, size_t number, size_t length) {
  if (number >= list->capacity || list->views[number].length < length)
    bspi_map_view(memory, list, number, length);
  list->views[number].idle_from = memory->superstep + 2;
  return list->views[number].base;
}

#endif
