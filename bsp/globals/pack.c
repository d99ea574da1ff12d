/* Process 0's side: decides what the other ranks lack, and writes it down. */
#include "config.h"

#include "bsp/globals/blanks.h"
#include "bsp/globals/parcel.h"
#include "support/fail.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STRETCH = 4096 }; /* bytes that are left out together when all are zero */
enum { PIECE_BYTES = 1 << 20 };

/* When process 0 last changed a variable. The parcel has them in this order. */
typedef enum { BEFORE_PID, IN_PROLOGUE, AFTER_PROLOGUE } change_time;

typedef struct {
  program_state *program;
  parcel_scope scope;
  pointer_graph graph;
  bool *changed;                 /* for each node */
  size_t *bases;                 /* for each node; plus 1, once a block has its record */
  size_t last_record;            /* where it starts */
  size_t *unwritten, nunwritten; /* blocks that have a base but no contents yet */
  lookup_table named_bases;
  size_t nbases;
  parcel_piece piece;
} pack_state;

static void append(pack_state *packer, const void *bytes, size_t size) {
  parcel_piece *piece = &packer->piece;
  if (piece->size + size > piece->capacity)
    piece->bytes = bspi_make_room(piece->bytes, &piece->capacity, piece->size + size, 1);
  memcpy(piece->bytes + piece->size, bytes, size);
  piece->size += size;
}

static void write_record(pack_state *packer, parcel_record record, const void *payload) {
  if (packer->piece.size >= PIECE_BYTES) {
    bspi_share_piece(&packer->piece);
    packer->piece.size = 0;
  }
  packer->last_record = packer->piece.size;
  append(packer, &record, sizeof record);
  if (payload) append(packer, payload, record.size);
}

/* For a run of memory. Lengthens the last record if this one continues it. */
static void write_run(pack_state *packer, parcel_record record, const void *payload) {
  parcel_record last = {0};
  if (packer->piece.size && packer->piece.size < PIECE_BYTES)
    memcpy(&last, packer->piece.bytes + packer->last_record, sizeof last);
  if (last.kind != record.kind || last.place.base != record.place.base ||
      last.place.offset + last.size != record.place.offset) {
    write_record(packer, record, payload);
    return;
  }
  last.size += record.size;
  memcpy(packer->piece.bytes + packer->last_record, &last, sizeof last);
  if (payload) append(packer, payload, record.size);
}

static size_t named_base(pack_state *packer, record_kind kind, const char *name) {
  size_t *base = bspi_lookup(&packer->named_bases, name, kind);
  if (!*base) {
    write_record(packer, (parcel_record){.kind = kind, .size = strlen(name) + 1}, name);
    *base = ++packer->nbases;
  }
  return *base - 1;
}

static parcel_place place_in_file(pack_state *packer, const char *address) {
  const loaded_file *file = bspi_graph_object(&packer->graph, address);
  return (parcel_place){named_base(packer, RECORD_FILE, file->name),
                        (uintptr_t)address - file->bias};
}

static parcel_place place_in_block(pack_state *packer, const graph_node *block, parcel_place slot,
                                   const char *address) {
  size_t index = (size_t)(block - packer->graph.nodes);
  block_origin origin = {slot, (size_t)(address - block->span.start)};
  if (!packer->bases[index]) {
    uintptr_t start = (uintptr_t)block->span.start;
    parcel_place alignment = {
        .offset = smaller(start & -start, block->span.size < 256 ? CACHE_LINE : STRETCH)};
    parcel_record record = {RECORD_BLOCK, alignment, block->span.size};
    const char *allocator = bspi_heap_allocator(block->span.start);
    if (allocator)
      record = (parcel_record){RECORD_NEW, place_in_file(packer, allocator), record.size};
    write_record(packer, record, NULL);
    append(packer, &origin, sizeof origin);
    packer->bases[index] = ++packer->nbases;
    packer->unwritten[packer->nunwritten++] = index;
  }
  return (parcel_place){packer->bases[index] - 1, origin.offset};
}

/* A large static array is often mostly unused, and then is not even read. */
static void write_bytes(pack_state *packer, parcel_place place, address_range span,
                        bool large_array) {
  static const char zeros[STRETCH];
  const program_state *program = packer->program;
  for (address_range rest = span, part; rest.size; rest = span_after(rest, part)) {
    part = (address_range){rest.start, smaller(rest.size, STRETCH)};
    parcel_record record = {RECORD_BYTES, place, part.size};
    place.offset += part.size;
    if (large_array && packer->scope == PARCEL_CHANGES) {
      if (!bspi_static_changed(program, part)) continue;
    } else if (large_array && !bspi_snapshot_differs(program->at_load, part)) {
      record.kind = RECORD_AS_LOADED;
      write_run(packer, record, NULL);
      continue;
    }
    if (memcmp(part.start, zeros, part.size) == 0) record.kind = RECORD_ZEROS;
    write_record(packer, record, record.kind == RECORD_BYTES ? part.start : NULL);
  }
}

static bool each_has_its_own(pack_state *packer, char *slot) {
  program_state *program = packer->program;
  if (slot != (char *)program->object) return bspi_pointer_unchanged(program, &packer->graph, slot);
  return packer->scope != PARCEL_EVERYTHING && *program->object == program->baseline.object;
}

static void write_node(pack_state *packer, const graph_node *node, parcel_place place,
                       bool is_static) {
  for (size_t i = node->first_slot; i < node->first_slot + node->nslots; i++) {
    char *slot = packer->graph.slots[i].address, *value = pointer_at(slot);
    parcel_record record = {RECORD_POINTER, place, sizeof(parcel_place)};
    record.place.offset += (size_t)(slot - node->span.start);
    const graph_node *block = carried_block(&packer->graph, &packer->graph.slots[i]);
    parcel_place target;
    if (block) {
      target = place_in_block(packer, block, record.place, value);
    } else if (bspi_graph_object(&packer->graph, value)) {
      target = place_in_file(packer, value);
    } else {
      /* Distances are kept, so that a container that was not carried does not look empty. */
      target = (parcel_place){named_base(packer, RECORD_TRAP, node->name),
                              TRAP_SPAN / 4 + (uintptr_t)value % (TRAP_SPAN / 2)};
      if (each_has_its_own(packer, slot)) record.kind = RECORD_POINTER_IF_NULL;
    }
    write_record(packer, record, &target);
  }
  write_bytes(packer, place, node->span, is_static && !node->nslots && node->span.size > STRETCH);
}

static void warn_once(const char *name, const char *why) {
  static lookup_table warned;
  if (!(*bspi_lookup(&warned, name, 0))++)
    bspi_warn("process 0 has changed '%s', but the other processes keep their own: %s. If they "
              "need it, send it, or start the program without a launcher; if they need no globals, "
              "set BSP_GLOBALS=off.",
              name, why);
}

static change_time time_of(const pack_state *packer, address_range span, bool since_baseline) {
  const static_snapshot *at_pid = packer->program->at_pid;
  if (since_baseline || packer->scope == PARCEL_EVERYTHING) return AFTER_PROLOGUE;
  return at_pid && bspi_snapshot_differs(at_pid, span) ? IN_PROLOGUE : BEFORE_PID;
}

static void write_statics(pack_state *packer, change_time when) {
  for (size_t i = 0; i < packer->graph.nstatics; i++) {
    const graph_node *node = &packer->graph.nodes[i];
    if (when != time_of(packer, node->span, packer->changed[i])) continue;
    if (!node->sound) {
      if (bspi_static_changed(packer->program, node->span))
        warn_once(node->name, "its type belongs to a library");
      continue;
    }
    write_node(packer, node, place_in_file(packer, node->span.start), true);
    const char *guard = node->variable ? node->variable->guard : NULL;
    if (guard)
      write_record(packer, (parcel_record){RECORD_BYTES, place_in_file(packer, guard), 1}, guard);
  }
}

static const char *how_to_get_types(void) {
#ifdef HAVE_ELFUTILS
  return "it has no debug information. Build it with bspcc (or -g) and do not strip it";
#else
  return "Superstep was built without elfutils. Install libdw-dev and build Superstep again";
#endif
}

/* Without bsp_init the ranks have run all that we have, and most likely have the same. */
static void lack_types(const pack_state *packer, const char *what) {
  static bool warned;
  if (warned) return;
  warned = true;
  char text[512];
  snprintf(text, sizeof text,
           "%s cannot be carried to the other processes: %s, or start the program without a "
           "launcher. If the other processes need no globals, set BSP_GLOBALS=off.",
           what, how_to_get_types());
  if (packer->scope != PARCEL_WITHOUT_INIT) bspi_fail("%s", text);
  bspi_warn("%s", text);
}

/* Without types, words can still be carried as long as none of them may be a pointer. */
static void write_word(pack_state *packer, char *at, change_time when) {
  const program_state *program = packer->program;
  address_range word = {at, WORD};
  char *value = pointer_at(at);
  bool everything = packer->scope == PARCEL_EVERYTHING;
  bool changed =
      bspi_snapshot_differs(everything ? program->at_load : program->baseline.statics, word);
  if (bspi_heap_readable(packer->graph.heap, value)) {
    if (changed || bspi_heap_block(packer->graph.heap, value).start)
      lack_types(packer, "process 0 has set globals that may hold pointers, and they");
  } else if (when == time_of(packer, word, changed)) {
    write_run(packer, (parcel_record){RECORD_BYTES, place_in_file(packer, at), WORD},
              (const void *)&value);
  }
}

static void write_untyped(pack_state *packer, const program_module *module, change_time when) {
  const program_state *program = packer->program;
  for (address_range rest = module->data, part; rest.size; rest = span_after(rest, part)) {
    part = (address_range){rest.start, smaller(rest.size, STRETCH)};
    if (bspi_snapshot_differs(program->at_load, part) || bspi_static_changed(program, part)) {
      for (char *at = part.start; at < span_end(part); at += WORD)
        if (bspi_module_owns(module, at) || bspi_module_owns(module, at + WORD - 1))
          write_word(packer, at, when);
    } else if (when == time_of(packer, part, false)) {
      parcel_place place = place_in_file(packer, part.start);
      write_run(packer, (parcel_record){RECORD_AS_LOADED, place, part.size}, NULL);
    }
  }
}

static void write_variables(pack_state *packer, change_time when) {
  size_t nmodules = 0;
  const program_module *modules = bspi_modules(&nmodules);
  for (size_t m = 0; m < nmodules; m++) {
    const variable_list *list = bspi_variables_of(m);
    bool holds_libbsp = span_holds(modules[m].data, packer->program);
    if (!list->described && !holds_libbsp) {
      write_untyped(packer, &modules[m], when);
    } else if (!list->described && !list->count) {
      lack_types(packer, "the globals of a program with a static libbsp");
    } else {
      for (size_t i = 0; i < list->count; i++)
        if (!list->variables[i].type &&
            bspi_static_changed(packer->program, list->variables[i].span))
          warn_once(list->variables[i].name, "its file was compiled without bspcc or -g");
    }
  }
  write_statics(packer, when);
}

static void write_filled(pack_state *packer) {
  lookup_table classes = bspi_classify_blocks(&packer->graph, packer->changed, false);
  for (size_t i = 0; classes.count && i < packer->graph.nstatics; i++) {
    const char *name = packer->graph.nodes[i].name;
    if (bspi_find(&classes, name, 0) != LEADS_TO_DATA) continue;
    *bspi_lookup(&classes, name, 0) = 0; /* the members of a struct share its name */
    write_record(packer, (parcel_record){.kind = RECORD_FILLED, .size = strlen(name) + 1}, name);
  }
  bspi_lookup_clear(&classes);
}

void bspi_parcel_send(program_state *program, parcel_scope scope) {
  bspi_note_touched_pages();
  pack_state packer = {.program = program, .scope = scope};
  packer.graph = bspi_graph_survey(program->arguments, program->object);
  packer.unwritten = bspi_allocate(packer.graph.nnodes, sizeof(size_t));
  packer.bases = bspi_allocate(packer.graph.nnodes, sizeof(size_t));
  packer.changed = scope == PARCEL_CHANGES || scope == PARCEL_FIRST
                       ? bspi_changed_nodes(program, &packer.graph)
                       : bspi_allocate(packer.graph.nnodes, sizeof(bool));
  if (scope == PARCEL_EVERYTHING) {
    write_record(&packer, (parcel_record){.kind = RECORD_REPLACES_ALL}, NULL);
  } else if (scope != PARCEL_CHANGES) {
    write_variables(&packer, BEFORE_PID);
    write_record(&packer, (parcel_record){.kind = RECORD_PID_ASKED}, NULL);
    write_variables(&packer, IN_PROLOGUE);
    write_filled(&packer);
    write_record(&packer, (parcel_record){.kind = RECORD_END_OF_PROLOGUE}, NULL);
  }
  write_variables(&packer, AFTER_PROLOGUE);
  while (packer.nunwritten) {
    size_t block = packer.unwritten[--packer.nunwritten];
    write_node(&packer, &packer.graph.nodes[block], (parcel_place){packer.bases[block] - 1, 0},
               false);
  }
  packer.piece.is_last = true;
  bspi_share_piece(&packer.piece);
  free(packer.piece.bytes);
  free(packer.unwritten);
  free(packer.bases);
  free(packer.changed);
  bspi_lookup_clear(&packer.named_bases);
  bspi_graph_free(&packer.graph);
}
