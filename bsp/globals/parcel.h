/* What process 0 sends: a series of records. Addresses differ between ranks, so a place is an
 * offset from a base, and bases are numbered in the order of the records that define them. */
#ifndef BSP_GLOBALS_PARCEL_H
#define BSP_GLOBALS_PARCEL_H

#include "bsp/globals/changes.h"

typedef struct {
  size_t base, offset;
} parcel_place;

typedef enum {
  RECORD_FILE,  /* a base: the loaded file whose name follows */
  RECORD_BLOCK, /* a base: `size` new bytes, aligned to `place.offset`; a block_origin follows */
  RECORD_NEW,   /* the same, from the operator new at `place` */
  RECORD_TRAP,  /* a base: memory that cannot be read, for the variable whose name follows */
  RECORD_BYTES, /* for `place`; they follow */
  RECORD_ZEROS, /* `size` of them for `place` */
  RECORD_AS_LOADED,       /* `size` bytes at `place` are as when the program was loaded */
  RECORD_POINTER,         /* for `place`; the place that it leads to follows */
  RECORD_POINTER_IF_NULL, /* the same, unless the rank has a pointer of its own there */
  RECORD_FILLED,          /* the prologue has put data behind the variable whose name follows */
  RECORD_PID_ASKED,       /* the values so far do not depend on the pid */
  RECORD_END_OF_PROLOGUE, /* so far, a rank may prefer its own values to those that were sent */
  RECORD_REPLACES_ALL     /* nothing will lead to the blocks of earlier parcels */
} record_kind;

typedef struct {
  size_t kind;
  parcel_place place;
  size_t size;
} parcel_record;

/* The first pointer to a block. It shows a rank which block of its own stands for this one. */
typedef struct {
  parcel_place slot;
  size_t offset; /* in the block */
} block_origin;

/* The size of a trap. Pointers lead to its middle half, so that indexing stays inside. */
#define TRAP_SPAN ((size_t)1 << 32)

typedef enum {
  PARCEL_CHANGES,      /* since the baseline */
  PARCEL_FIRST,        /* the prologue's work, and then those changes */
  PARCEL_WITHOUT_INIT, /* all is the prologue's work, and the ranks may do without it */
  PARCEL_EVERYTHING
} parcel_scope;

/* Rank 0 calls the first, and each other rank one of the others. */
void bspi_parcel_send(program_state *program, parcel_scope scope);
void bspi_parcel_receive(const program_state *program);
void bspi_parcel_skip(void);

/* Whole records. */
typedef struct {
  char *bytes;
  size_t size, capacity;
  bool is_last;
} parcel_piece;

/* Collective: makes every rank's piece a copy of rank 0's. */
void bspi_share_piece(parcel_piece *piece);

#endif
