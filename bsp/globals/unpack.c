/* The side of the other ranks: applies a parcel. */
#include "bsp/globals/globals.h"
#include "bsp/globals/own.h"
#include "bsp/globals/parcel.h"
#include "mpi_backend/backend.h"
#include "support/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

extern void __lsan_ignore_object(const void *block) __attribute__((weak));

typedef struct {
  address_range span;
  char *name, *explanation;
} named_trap;

typedef struct {
  address_range span;
  bool trap;
  address_range twin; /* of a block: the one that this rank has in its place, if any */
} place_base;

typedef struct {
  address_range span;
  uintptr_t first_word; /* as it arrived */
} brought_block;

typedef struct {
  char *slot, *value;
} pending_pointer;

typedef struct {
  const program_state *program;
  heap_census *heap;    /* taken before the first block arrives */
  brought_block *stale; /* blocks of earlier parcels, freed once they are no longer twins */
  size_t nstale;
  size_t first_block; /* of this parcel, in `blocks` */
  place_base *bases;
  size_t nbases, base_capacity;
  pending_pointer *pointers; /* written last, over process 0's addresses among the bytes */
  size_t npointers, pointer_capacity;
} unpack_state;

static named_trap *traps;
static size_t ntraps;
static brought_block *blocks; /* that parcels brought */
static size_t nblocks, block_capacity;

const char *bspi_globals_explain(const void *address) {
  for (size_t i = 0; i < ntraps; i++)
    if (span_holds(traps[i].span, address)) return traps[i].explanation;
  return NULL;
}

static address_range trap_for(const char *name) {
  for (size_t i = 0; i < ntraps; i++)
    if (strcmp(traps[i].name, name) == 0) return traps[i].span;

  named_trap trap = {.span = {MAP_FAILED, 2 * TRAP_SPAN}, .name = strdup(name)};
  while (trap.span.start == MAP_FAILED && trap.span.size > 4096) {
    trap.span.size /= trap.span.size > TRAP_SPAN ? 2 : 1024; /* under ulimit -v, take little */
    trap.span.start =
        mmap(NULL, trap.span.size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  }
  if (trap.span.start == MAP_FAILED || !trap.name ||
      asprintf(&trap.explanation,
               "it followed a pointer from the global '%s' to memory that only process 0 has: a "
               "local variable, an open file, or data of unknown type. Send the data with bsp_put "
               "or bsp_send, or start the program without a launcher.",
               name) < 0)
    bspi_out_of_memory(trap.span.size);
  traps = bspi_reallocate(traps, ntraps + 1, sizeof trap);
  traps[ntraps++] = trap;
  return trap.span;
}

static place_base file_base(const char *name) {
  size_t count = 0, i = 0;
  loaded_file *objects = bspi_loaded_objects(&count);
  while (i < count && strcmp(objects[i].name, name) != 0) i++;
  place_base base = {.trap = i == count}; /* only process 0 has opened this library */
  base.span = base.trap ? trap_for(name) : (address_range){as_address(objects[i].bias), 0};
  free(objects);
  return base;
}

static uintptr_t seal_of(address_range brought) { return hash_word(1, (uintptr_t)brought.start); }

static bool is_sealed(address_range copy) {
  return word_at(span_end(copy) - WORD) == seal_of(copy);
}

static void write_seal(address_range copy, uintptr_t seal) {
  memcpy(span_end(copy) - WORD, &seal, WORD);
}

static address_range keep_track_of(address_range brought) {
  blocks = bspi_make_room(blocks, &block_capacity, nblocks + 1, sizeof *blocks);
  blocks[nblocks++] = (brought_block){.span = brought};
  return brought;
}

/* The program may free a block, so it comes from malloc. A seal in its last word says later that
 * it is still ours. free breaks the seal only of a block that is too large for its caches, so
 * blocks are made that large while they are few. */
static address_range new_block(size_t size, size_t alignment) {
  enum { FEW = 1024 };
  size_t sealed = larger(size, nblocks < FEW ? LARGEST_CACHED : 2 * WORD) + WORD;
  void *memory = NULL;
  if (posix_memalign(&memory, larger(alignment, WORD), sealed) != 0) bspi_out_of_memory(size);
  return keep_track_of((address_range){memory, malloc_usable_size(memory)});
}

/* Filling the last section's copy of a large block again saves holding two, and touching new pages.
 * With its seal broken, it is neither freed nor claimed twice. */
static bool claim_stale_block(const unpack_state *unpacker, address_range twin, size_t size,
                              size_t alignment) {
  enum { LARGE = 1 << 14 };
  if (!unpacker->nstale || size < LARGE || twin.size < size + WORD || twin.size > size + LARGE ||
      (uintptr_t)twin.start % alignment || !is_sealed(twin))
    return false;
  write_seal(twin, 0);
  return true;
}

static heap_census *heap_of(unpack_state *unpacker) {
  if (!unpacker->heap) unpacker->heap = bspi_heap_census();
  return unpacker->heap;
}

static void retire_earlier_blocks(unpack_state *unpacker) {
  for (size_t i = 0; i < nblocks; i++) {
    address_range was = blocks[i].span, now = bspi_heap_block(heap_of(unpacker), was.start);
    /* A cache links its blocks through their first words. */
    if (now.start == was.start && now.size == was.size && is_sealed(now) &&
        (now.size > LARGEST_CACHED || word_at(now.start) == blocks[i].first_word))
      blocks[unpacker->nstale++] = blocks[i];
  }
  unpacker->stale = blocks;
  blocks = NULL;
  nblocks = block_capacity = unpacker->first_block = 0;
}

static void add_base(unpack_state *unpacker, place_base base) {
  unpacker->bases =
      bspi_make_room(unpacker->bases, &unpacker->base_capacity, unpacker->nbases + 1, sizeof base);
  unpacker->bases[unpacker->nbases++] = base;
}

static char *address_of(const unpack_state *unpacker, parcel_place place) {
  place_base base = unpacker->bases[place.base];
  if (base.trap && base.span.size < TRAP_SPAN)
    place.offset = base.span.size / 4 + place.offset % (base.span.size / 2);
  return as_address((uintptr_t)base.span.start + place.offset);
}

/* The pointer that this rank had at `place`, or NULL. */
static char *own_pointer(const unpack_state *unpacker, parcel_place place) {
  place_base base = unpacker->bases[place.base];
  if (!base.span.size) return pointer_at(as_address((uintptr_t)base.span.start + place.offset));
  if (!base.twin.start) return NULL;
  return place.offset + WORD <= base.twin.size ? pointer_at(base.twin.start + place.offset) : NULL;
}

static void add_pointer(unpack_state *unpacker, parcel_record record, const char *payload) {
  parcel_place target;
  memcpy(&target, payload, sizeof target);
  pending_pointer pointer = {address_of(unpacker, record.place), address_of(unpacker, target)};
  if (record.kind == RECORD_POINTER_IF_NULL && own_pointer(unpacker, record.place))
    pointer.value = own_pointer(unpacker, record.place);
  unpacker->pointers = bspi_make_room(unpacker->pointers, &unpacker->pointer_capacity,
                                      unpacker->npointers + 1, sizeof pointer);
  unpacker->pointers[unpacker->npointers++] = pointer;
}

static address_range block_from_new(const unpack_state *unpacker, parcel_record record) {
  const char *code = address_of(unpacker, record.place);
  char *(*allocate)(size_t) = NULL;
  memcpy((void *)&allocate, (const void *)&code, sizeof code);
  char *memory = allocate(record.size);
  if (__lsan_ignore_object) __lsan_ignore_object(memory); /* the rank may prefer its own */
  return (address_range){memory, record.size};
}

static void add_block(unpack_state *unpacker, parcel_record record, const char *payload) {
  block_origin origin;
  memcpy(&origin, payload, sizeof origin);
  char *own = own_pointer(unpacker, origin.slot);
  place_base base = {0};
  char *start = as_address((uintptr_t)own - origin.offset);
  if (own) base.twin = bspi_heap_block(heap_of(unpacker), start);
  if (base.twin.start != start) base.twin = (address_range){0};
  if (base.twin.size >= record.size && bspi_claim_pinned_block(base.twin)) {
    base.span = base.twin;
  } else if (record.kind == RECORD_NEW) {
    base.span = block_from_new(unpacker, record);
  } else if (claim_stale_block(unpacker, base.twin, record.size, record.place.offset)) {
    base.span = keep_track_of(base.twin);
  } else {
    base.span = new_block(record.size, record.place.offset);
  }
  add_base(unpacker, base);
}

static void write_pointers(unpack_state *unpacker) {
  for (size_t i = 0; i < unpacker->npointers; i++)
    memcpy(unpacker->pointers[i].slot, (const void *)&unpacker->pointers[i].value, WORD);
  unpacker->npointers = 0;
}

/* Only reading zeros leaves the pages of a huge unused array without memory. */
static void clear(char *bytes, size_t size) {
  if (bytes[0] || memcmp(bytes, bytes + 1, size - 1) != 0) memset(bytes, 0, size);
}

/* What a rank had allocated for itself is dropped, and that is no leak of the program's. */
static char *overwrite(const unpack_state *unpacker, parcel_record record) {
  char *bytes = address_of(unpacker, record.place);
  bool is_file = !unpacker->bases[record.place.base].span.size;
  for (size_t i = 0; __lsan_ignore_object && is_file && i + WORD <= record.size; i += WORD)
    if (word_at(bytes + i)) __lsan_ignore_object(pointer_at(bytes + i));
  return bytes;
}

/* Returns the size of the record's payload. */
static size_t apply(unpack_state *unpacker, parcel_record record, const char *payload) {
  switch ((record_kind)record.kind) {
  case RECORD_FILE: add_base(unpacker, file_base(payload)); break;
  case RECORD_TRAP:
    add_base(unpacker, (place_base){.span = trap_for(payload), .trap = true});
    break;
  case RECORD_BYTES: copy_unchecked(overwrite(unpacker, record), payload, record.size); break;
  case RECORD_POINTER:
  case RECORD_POINTER_IF_NULL: add_pointer(unpacker, record, payload); break;
  case RECORD_ZEROS: clear(overwrite(unpacker, record), record.size); return 0;
  case RECORD_AS_LOADED:
    bspi_snapshot_restore(unpacker->program->at_load,
                          (address_range){address_of(unpacker, record.place), record.size});
    return 0;
  case RECORD_FILLED: bspi_compare_filled(payload); break;
  case RECORD_PID_ASKED: bspi_accept_values_so_far(); return 0;
  case RECORD_END_OF_PROLOGUE:
    write_pointers(unpacker);
    bspi_restore_own_variables(bspi_job_size());
    return 0;
  case RECORD_REPLACES_ALL: retire_earlier_blocks(unpacker); return 0;
  case RECORD_NEW:
  case RECORD_BLOCK: add_block(unpacker, record, payload); return sizeof(block_origin);
  }
  return record.size;
}

static void apply_piece(unpack_state *unpacker, const parcel_piece *piece) {
  for (size_t done = 0; done < piece->size;) {
    parcel_record record;
    memcpy(&record, piece->bytes + done, sizeof record);
    done += sizeof record;
    done += apply(unpacker, record, piece->bytes + done);
  }
}

void bspi_parcel_receive(const program_state *program) {
  bspi_note_touched_pages();
  unpack_state unpacker = {.program = program, .first_block = nblocks};
  unpacker.bases = bspi_extend(NULL, &unpacker.base_capacity, 1, sizeof(place_base));
  parcel_piece piece = {0};
  while (!piece.is_last) {
    bspi_share_piece(&piece);
    apply_piece(&unpacker, &piece);
  }
  free(piece.bytes);
  write_pointers(&unpacker);
  for (size_t i = 0; i < unpacker.nstale; i++)
    if (is_sealed(unpacker.stale[i].span)) free(unpacker.stale[i].span.start);
  for (size_t i = unpacker.first_block; i < nblocks; i++) {
    blocks[i].first_word = word_at(blocks[i].span.start);
    write_seal(blocks[i].span, seal_of(blocks[i].span));
  }
  free(unpacker.stale);
  if (unpacker.heap) bspi_heap_free(unpacker.heap);
  free(unpacker.pointers);
  free(unpacker.bases);
}
