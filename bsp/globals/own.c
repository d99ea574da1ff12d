#include "bsp/globals/own.h"

#include "bsp/globals/blanks.h"
#include "support/fail.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { STRETCH = 4096 };

typedef struct {
  address_range span;
  const char *name;
  char *bytes;
  bool accepted;
  bool changed; /* since the rank asked for its pid */
} saved_variable;

static struct {
  int pid;
  bool stores_pid;
  saved_variable *variables;
  size_t count, capacity;
  lookup_table pinned;  /* the hash of each such block */
  lookup_table classes; /* of the blocks that it keeps; see blanks.h */
} own;

/* Whether `span` reads as an integer from `least` to `most`. */
static bool holds_number(address_range span, long least, long most) {
  union {
    int8_t byte;
    int32_t narrow;
    int64_t wide;
  } number = {.wide = 0};
  if (span.size != 1 && span.size != 4 && span.size != 8) return false;
  copy_unchecked((char *)&number, span.start, span.size);
  int64_t value = span.size == 1 ? number.byte : span.size == 4 ? number.narrow : number.wide;
  return least <= value && value <= most;
}

/* A store of the value that was there already leaves no trace, so zeros are saved too. */
static void save(address_range span, const char *name, bool changed) {
  if (!changed && !holds_number(span, 0, 0)) return;
  own.stores_pid |= changed && holds_number(span, own.pid, own.pid);
  saved_variable saved = {span, name, bspi_allocate(span.size, 1), .changed = changed};
  copy_unchecked(saved.bytes, span.start, span.size);
  own.variables = bspi_extend(own.variables, &own.capacity, own.count + 1, sizeof saved);
  own.variables[own.count++] = saved;
}

/* Without types, a word is taken for two ints, unless its upper half looks like a double's. */
static void save_untyped(const program_state *program, const program_module *module) {
  for (address_range rest = module->data, stretch; rest.size; rest = span_after(rest, stretch)) {
    stretch = (address_range){rest.start, smaller(rest.size, STRETCH)};
    if (!bspi_static_changed(program, stretch)) continue;
    for (char *at = stretch.start; at < span_end(stretch); at += WORD) {
      address_range lower = {at, WORD / 2}, upper = {at + WORD / 2, WORD / 2};
      bool changed = bspi_static_changed(program, upper);
      bool whole = changed && !holds_number(upper, -(1 << 28), 1 << 28);
      if (!bspi_module_owns(module, at)) continue;
      save(lower, "a global", whole || bspi_static_changed(program, lower));
      save(upper, "a global", changed);
    }
  }
}

static __attribute__((noinline)) void pin_blocks(pointer_graph *graph, const bool *kept) {
  address_range stack = bspi_stack_above(graph->heap, __builtin_frame_address(0));
  for (char *at = stack.start; at + WORD <= span_end(stack); at += WORD) {
    const graph_node *block = bspi_graph_block(graph, pointer_at(at));
    if (!block || (kept && kept[block - graph->nodes])) continue;
    size_t *hash = bspi_lookup(&own.pinned, block->span.start, block->span.size);
    if (!*hash) *hash = span_hash(block->span);
  }
}

void bspi_note_own_state(program_state *program, int pid, bool goes_on) {
  __builtin_unwind_init(); /* puts the callers' registers on the stack */
  bool asked = program->baseline.statics;
  if ((!asked && !goes_on) || bspi_untouched(program)) return;
  own.pid = pid;
  pointer_graph graph = bspi_graph_survey(program->arguments, program->object);
  bool *changed = asked ? bspi_changed_nodes(program, &graph) : NULL;
  if (asked) own.classes = bspi_classify_blocks(&graph, changed, true);
  if (goes_on) pin_blocks(&graph, changed);
  for (size_t i = 0; asked && i < graph.nstatics; i++)
    if (graph.nodes[i].sound) save(graph.nodes[i].span, graph.nodes[i].name, changed[i]);
  size_t nmodules = 0;
  const program_module *modules = bspi_modules(&nmodules);
  for (size_t m = 0; asked && m < nmodules; m++)
    if (!bspi_variables_of(m)->described && !span_holds(modules[m].data, &own))
      save_untyped(program, &modules[m]);
  free(changed);
  bspi_graph_free(&graph);
}

void bspi_accept_values_so_far(void) {
  for (size_t i = 0; i < own.count; i++)
    own.variables[i].accepted = !holds_number(own.variables[i].span, 0, 0);
}

/* As with `left = me - 1` on process 1, or `is_root = me == 0`. */
static bool may_have_stored_zero(const saved_variable *saved, int nprocs) {
  if (!own.stores_pid || saved->accepted || holds_number(saved->span, 0, 0) ||
      !holds_number(saved->span, -1, nprocs - 1))
    return false;
  if (own.pid == SPOKESMAN || own.pid == nprocs - 1)
    bspi_warn("process %d keeps its 0 in '%s', since process 0's value may have come from "
              "bsp_pid(). Call bsp_pid() after bsp_begin for values that differ between processes.",
              own.pid, saved->name);
  return true;
}

void bspi_restore_own_variables(int nprocs) {
  for (size_t i = 0; i < own.count; i++) {
    const saved_variable *saved = &own.variables[i];
    if (saved->changed || may_have_stored_zero(saved, nprocs))
      copy_unchecked(saved->span.start, saved->bytes, saved->span.size);
  }
}

void bspi_compare_filled(const char *name) {
  for (size_t i = 0; own.classes.count && i < own.count; i++) {
    const saved_variable *saved = &own.variables[i];
    if (bspi_find(&own.classes, saved->name, 0) != LEADS_TO_BLANK || strcmp(saved->name, name) != 0)
      continue;
    bspi_warn("only process 0 has filled '%s'; process %d keeps the empty block that it allocated "
              "after calling bsp_pid(). To give every process the data, allocate before that "
              "call. If the program sends it, allocate the others' blocks after bsp_begin.",
              name, own.pid);
    return;
  }
}

bool bspi_claim_pinned_block(address_range block) {
  if (!own.pinned.count) return false;
  size_t *hash = bspi_lookup(&own.pinned, block.start, block.size);
  bool pinned = *hash && *hash == span_hash(block) && !bspi_heap_is_cached(block);
  *hash = 0;
  return pinned;
}

void bspi_forget_own_state(void) {
  for (size_t i = 0; i < own.count; i++) free(own.variables[i].bytes);
  free(own.variables);
  own.variables = NULL;
  own.count = own.capacity = 0;
  bspi_lookup_clear(&own.pinned);
  bspi_lookup_clear(&own.classes);
}
