/* Process 0's side: decides what the other ranks lack, and writes it down. */
#include "config.h"

#include "bsp/globals/graph.h"
#include "bsp/globals/parcel.h"
#include "support/fail.h"
#include "support/hash.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { STRETCH = 4096 }; /* bytes that are left out together when all are zero */

typedef struct {
  size_t group; /* nodes that pointers join travel together, or their sharing would be lost */
  bool changed;
  size_t base; /* plus 1, once a block has its record */
} node_mark;

typedef struct {
  program_state *program;
  bool everything;
  pointer_graph graph;
  node_mark *marks;
  size_t *unwritten, nunwritten; /* blocks that have a base but no contents yet */
  lookup_table named_bases;
  size_t nbases;
  char *bytes;
  size_t size, capacity;
} pack_state;

static void append(pack_state *packer, const void *bytes, size_t size) {
  if (packer->size + size > packer->capacity) {
    packer->capacity = 2 * (packer->size + size);
    packer->bytes = bspi_reallocate(packer->bytes, packer->capacity, 1);
  }
  memcpy(packer->bytes + packer->size, bytes, size);
  packer->size += size;
}

static void write_record(pack_state *packer, parcel_record record, const void *payload) {
  append(packer, &record, sizeof record);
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

static parcel_place place_in_block(pack_state *packer, const graph_node *block,
                                   const char *address) {
  size_t index = (size_t)(block - packer->graph.nodes);
  if (!packer->marks[index].base) {
    uintptr_t start = (uintptr_t)block->span.start;
    parcel_place alignment = {
        .offset = smaller(start & -start, block->span.size < 256 ? CACHE_LINE : STRETCH)};
    parcel_record record = {RECORD_BLOCK, alignment, block->span.size};
    const char *allocator = bspi_heap_allocator(block->span.start);
    if (allocator)
      record = (parcel_record){RECORD_NEW, place_in_file(packer, allocator), record.size};
    write_record(packer, record, NULL);
    packer->marks[index].base = ++packer->nbases;
    packer->unwritten[packer->nunwritten++] = index;
  }
  return (parcel_place){packer->marks[index].base - 1, (size_t)(address - block->span.start)};
}

/* Leaves out what is as in `shared`, if that is given. */
static void write_bytes(pack_state *packer, parcel_place place, address_range span,
                        const static_snapshot *shared) {
  static const char zeros[STRETCH];
  for (size_t done = 0; done < span.size; done += STRETCH, place.offset += STRETCH) {
    size_t size = smaller(STRETCH, span.size - done);
    if (shared && !bspi_snapshot_differs(shared, (address_range){span.start + done, size}))
      continue;
    bool zero = memcmp(span.start + done, zeros, size) == 0;
    write_record(packer, (parcel_record){zero ? RECORD_ZEROS : RECORD_BYTES, place, size},
                 zero ? NULL : span.start + done);
  }
}

static size_t hash_of(address_range span) {
  uint64_t hash = span.size;
  size_t done = 0;
  for (; done + WORD <= span.size; done += WORD) hash = hash_word(hash, word_at(span.start + done));
  for (; done < span.size; done++) hash = hash_word(hash, (unsigned char)span.start[done]);
  return hash | 1;
}

static bool static_changed(const program_state *program, address_range span) {
  if (span.start == (char *)program->object) return *program->object != program->baseline.object;
  return bspi_snapshot_differs(program->baseline.statics, span);
}

/* Whether a pointer that cannot be carried is one that each rank has set up for itself. */
static bool each_has_its_own(const pack_state *packer, char *slot) {
  const shared_baseline *baseline = &packer->program->baseline;
  if (static_changed(packer->program, (address_range){slot, WORD})) return false;
  if (slot == (char *)packer->program->object) return !packer->everything;
  address_range stack = bspi_stack_above(packer->graph.heap, pointer_at(slot));
  if (stack.size > baseline->stack_size) return false;
  for (size_t back = WORD; back < stack.size + WORD; back += WORD)
    if (word_at(span_end(stack) - back) != word_at(baseline->stack + baseline->stack_size - back))
      return false;
  return true;
}

static graph_node *carried_block(pack_state *packer, const char *slot) {
  graph_node *block = bspi_graph_block(&packer->graph, pointer_at(slot));
  return block && block->sound ? block : NULL;
}

static void write_node(pack_state *packer, const graph_node *node, parcel_place place,
                       bool is_static) {
  for (size_t i = node->first_slot; i < node->first_slot + node->nslots; i++) {
    char *slot = packer->graph.slots[i].address, *value = pointer_at(slot);
    parcel_record record = {RECORD_POINTER, place, sizeof(parcel_place)};
    record.place.offset += (size_t)(slot - node->span.start);
    const graph_node *block = carried_block(packer, slot);
    parcel_place target;
    if (block) {
      target = place_in_block(packer, block, value);
    } else if (bspi_graph_object(&packer->graph, value)) {
      target = place_in_file(packer, value);
    } else {
      /* Distances are kept, so that a container that was not carried does not look empty. */
      target = (parcel_place){named_base(packer, RECORD_TRAP, node->name),
                              TRAP_SPAN / 4 + (uintptr_t)value % (TRAP_SPAN / 2)};
      if (is_static && each_has_its_own(packer, slot)) record.kind = RECORD_POINTER_IF_NULL;
    }
    write_record(packer, record, &target);
  }
  bool large_array = is_static && !node->nslots && node->span.size > STRETCH;
  write_bytes(packer, place, node->span,
              large_array && !packer->everything ? packer->program->baseline.statics : NULL);
}

static node_mark *group_of(node_mark *marks, size_t node) {
  while (marks[node].group != node) node = marks[node].group = marks[marks[node].group].group;
  return &marks[node];
}

static void mark_changes(pack_state *packer) {
  pointer_graph *graph = &packer->graph;
  node_mark *marks = packer->marks = bspi_allocate(graph->nnodes, sizeof *marks);
  for (size_t i = 0; i < graph->nnodes; i++)
    marks[i] = (node_mark){.group = i, .changed = packer->everything};
  if (packer->everything) return;

  for (const pointer_slot *slot = graph->slots; slot < graph->slots + graph->nslots; slot++) {
    const graph_node *block = carried_block(packer, slot->address);
    if (!graph->nodes[slot->node].sound) continue;
    if (block) {
      size_t group = group_of(marks, slot->node)->group;
      group_of(marks, (size_t)(block - graph->nodes))->group = group;
    } else if (bspi_stack_above(graph->heap, pointer_at(slot->address)).size &&
               !each_has_its_own(packer, slot->address)) {
      marks[slot->node].changed = true;
    }
  }
  lookup_table *hashes = &packer->program->baseline.block_hashes;
  for (size_t i = 0; i < graph->nnodes; i++) {
    address_range span = graph->nodes[i].span;
    if (marks[i].changed ||
        (i < graph->nstatics ? static_changed(packer->program, span)
                             : *bspi_lookup(hashes, span.start, 0) != hash_of(span)))
      group_of(marks, i)->changed = true;
  }
}

static void warn_once(const char *name, const char *why) {
  static lookup_table warned;
  if (!(*bspi_lookup(&warned, name, 0))++)
    bspi_warn("process 0 has changed '%s', but the other processes keep their own: %s. If they "
              "need it, send it, or start the program without a launcher; if they need no globals, "
              "set BSP_GLOBALS=off.",
              name, why);
}

static void write_statics(pack_state *packer) {
  for (size_t i = 0; i < packer->graph.nstatics; i++) {
    const graph_node *node = &packer->graph.nodes[i];
    if (!group_of(packer->marks, i)->changed) continue;
    if (!node->sound) {
      if (static_changed(packer->program, node->span))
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

/* Without types, words can still be carried as long as none of them may be a pointer. */
static void write_untyped(pack_state *packer, const program_module *module) {
  const program_state *program = packer->program;
  const static_snapshot *shared =
      packer->everything && program->at_load ? program->at_load : program->baseline.statics;
  for (address_range rest = module->data; rest.size;) {
    address_range stretch = {rest.start, smaller(rest.size, STRETCH)};
    rest = (address_range){span_end(stretch), rest.size - stretch.size};
    if (!packer->everything && program->at_load &&
        !bspi_snapshot_differs(program->at_load, stretch) &&
        !bspi_snapshot_differs(shared, stretch))
      continue;

    size_t open_record = SIZE_MAX; /* where the record starts that the next word may extend */
    for (char *at = stretch.start; at < span_end(stretch); at += WORD) {
      char *value = pointer_at(at);
      bool changed = bspi_snapshot_differs(shared, (address_range){at, WORD});
      bool pointer = value && bspi_heap_readable(packer->graph.heap, value);
      bool own = bspi_module_owns(module, at) || bspi_module_owns(module, at + WORD - 1);
      if (own && pointer && (changed || bspi_heap_block(packer->graph.heap, value).start))
        bspi_fail("process 0 has set globals that may hold pointers, and they cannot be carried to "
                  "the other processes: %s, or start the program without a launcher. If the other "
                  "processes need no globals, set BSP_GLOBALS=off.",
                  how_to_get_types());
      if (!own || pointer || !(changed || packer->everything)) {
        open_record = SIZE_MAX;
        continue;
      }
      if (open_record == SIZE_MAX) {
        parcel_record record = {RECORD_BYTES, place_in_file(packer, at), 0};
        open_record = packer->size;
        write_record(packer, record, NULL);
      }
      append(packer, (const void *)&value, WORD);
      size_t size = packer->size - open_record - sizeof(parcel_record);
      memcpy(packer->bytes + open_record + offsetof(parcel_record, size), &size, sizeof size);
    }
  }
}

static void write_undescribed(pack_state *packer) {
  const program_state *program = packer->program;
  size_t nmodules = 0;
  const program_module *modules = bspi_modules(&nmodules);
  for (size_t m = 0; m < nmodules; m++) {
    const variable_list *list = bspi_variables_of(m);
    bool holds_libbsp = span_holds(modules[m].data, program);
    if (!list->described && !holds_libbsp) {
      write_untyped(packer, &modules[m]);
    } else if (!list->described && !list->count) {
      bspi_fail("the globals of a program with a static libbsp cannot be carried to the other "
                "processes: %s, or start the program without a launcher. If the other processes "
                "need no globals, set BSP_GLOBALS=off.",
                how_to_get_types());
    } else {
      for (size_t i = 0; i < list->count; i++)
        if (!list->variables[i].type && static_changed(program, list->variables[i].span))
          warn_once(list->variables[i].name, "its file was compiled without bspcc or -g");
    }
  }
}

static bool untouched(const program_state *program) {
  return program->at_load && !*program->object && !bspi_snapshot_differs_anywhere(program->at_load);
}

void *bspi_parcel_pack(program_state *program, bool everything, size_t *nbytes) {
  *nbytes = 0;
  bspi_note_touched_pages();
  if (!everything && untouched(program) &&
      !bspi_snapshot_differs_anywhere(program->baseline.statics))
    return NULL;

  pack_state packer = {.program = program, .everything = everything};
  packer.graph = bspi_graph_survey(program->arguments, program->object);
  packer.unwritten = bspi_allocate(packer.graph.nnodes, sizeof(size_t));
  if (everything) write_record(&packer, (parcel_record){.kind = RECORD_REPLACES_ALL}, NULL);
  mark_changes(&packer);
  write_undescribed(&packer);
  write_statics(&packer);
  while (packer.nunwritten) {
    size_t block = packer.unwritten[--packer.nunwritten];
    write_node(&packer, &packer.graph.nodes[block], (parcel_place){packer.marks[block].base - 1, 0},
               false);
  }
  free(packer.unwritten);
  free(packer.marks);
  bspi_lookup_clear(&packer.named_bases);
  bspi_graph_free(&packer.graph);
  *nbytes = packer.size;
  return packer.bytes;
}

void bspi_baseline_take(program_state *program) {
  shared_baseline *baseline = &program->baseline;
  bspi_snapshot_free(baseline->statics);
  bspi_lookup_clear(&baseline->block_hashes);
  free(baseline->stack);
  *baseline = (shared_baseline){.statics = bspi_snapshot_take(), .object = *program->object};
  if (untouched(program)) return;

  pointer_graph graph = bspi_graph_survey(program->arguments, program->object);
  for (const graph_node *node = graph.nodes + graph.nstatics; node < graph.nodes + graph.nnodes;
       node++)
    *bspi_lookup(&baseline->block_hashes, node->span.start, 0) = hash_of(node->span);

  address_range stack = bspi_stack_above(graph.heap, __builtin_frame_address(0));
  baseline->stack = bspi_allocate(stack.size, 1);
  baseline->stack_size = stack.size;
  for (size_t done = 0; done < stack.size; done += WORD) {
    uintptr_t word = word_at(stack.start + done);
    memcpy(baseline->stack + done, &word, WORD);
  }
  bspi_graph_free(&graph);
}
