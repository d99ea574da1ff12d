/* What process 0 sends: a series of records. Addresses differ between ranks, so a place is an
 * offset from a base, and bases are numbered in the order of the records that define them. */
#ifndef BSP_GLOBALS_PARCEL_H
#define BSP_GLOBALS_PARCEL_H

#include "bsp/globals/image.h"
#include "bsp/globals/lookup.h"

typedef struct {
  size_t base, offset;
} parcel_place;

typedef enum {
  RECORD_FILE,    /* a base: the loaded file whose name follows */
  RECORD_BLOCK,   /* a base: `size` new bytes, aligned to `place.offset` */
  RECORD_NEW,     /* a base: `size` bytes from the operator new at `place` */
  RECORD_TRAP,    /* a base: memory that cannot be read, for the variable whose name follows */
  RECORD_BYTES,   /* for `place`; they follow */
  RECORD_ZEROS,   /* `size` of them for `place` */
  RECORD_POINTER, /* for `place`; the place that it leads to follows */
  RECORD_POINTER_IF_NULL, /* the same, unless the rank has a pointer of its own there */
  RECORD_REPLACES_ALL     /* nothing will lead to the blocks of earlier parcels */
} record_kind;

typedef struct {
  size_t kind;
  parcel_place place;
  size_t size;
} parcel_record;

/* The size of a trap. Pointers lead to its middle half, so that indexing stays inside. */
#define TRAP_SPAN ((size_t)1 << 32)

/* The state that the other ranks are known to have. */
typedef struct {
  static_snapshot *statics;
  lookup_table block_hashes;
  char *stack; /* a copy of its top */
  size_t stack_size;
  void *object;
} shared_baseline;

typedef struct {
  char **arguments;
  void **object;
  const static_snapshot *at_load; /* or NULL */
  shared_baseline baseline;
} program_state;

void bspi_baseline_take(program_state *program);

/* Packs what differs from the baseline; with `everything`, the rest too. */
void *bspi_parcel_pack(program_state *program, bool everything, size_t *nbytes);

#endif
