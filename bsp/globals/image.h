/* The loaded files of this process, and snapshots of the program's static memory. */
#ifndef BSP_GLOBALS_IMAGE_H
#define BSP_GLOBALS_IMAGE_H

#include "bsp/globals/span.h"

/* The executable or a shared library. An address minus `bias` is the same on every rank. */
typedef struct {
  address_range span;
  uintptr_t bias;
  const char *name; /* empty for the executable */
} loaded_file;

/* A part of the program itself: the executable, or a shared library linked with libbsp. */
typedef struct {
  address_range data; /* its variables, in whole words */
  const char *blank;  /* from here on, `data` started as zeros */
  uintptr_t bias;
  const char *path;
  address_range *foreign; /* what libraries and the dynamic linker keep in `data`, sorted */
  size_t nforeign;
  bool starts_mpi; /* the program calls MPI_Init itself */
  bool may_init;   /* it calls bsp_init, or holds a static libbsp, which hides that */
} program_module;

typedef struct static_snapshot static_snapshot;

/* Sorted by address; to be released with free. */
loaded_file *bspi_loaded_objects(size_t *count);

const program_module *bspi_modules(size_t *count);
bool bspi_module_owns(const program_module *module, const void *address);

static_snapshot *bspi_snapshot_take(void);
void bspi_snapshot_free(static_snapshot *snapshot);

/* Whether the program's own bytes in `span` have changed. */
bool bspi_snapshot_differs(const static_snapshot *snapshot, address_range span);
bool bspi_snapshot_differs_anywhere(const static_snapshot *snapshot);
void bspi_snapshot_restore(const static_snapshot *snapshot, address_range span);

/* Notes which pages have been touched by now. Comparisons skip the rest, so that a huge array that
 * is still unused costs nothing; call this before a round of them. */
void bspi_note_touched_pages(void);

#endif
