#include "bsp/globals/changes.h"

#include "support/memory.h"

#include <stdlib.h>

bool bspi_untouched(const program_state *program) {
  bspi_note_touched_pages();
  return !*program->object && !bspi_snapshot_differs_anywhere(program->at_load);
}

void bspi_baseline_take(program_state *program) {
  earlier_state *baseline = &program->baseline;
  bspi_snapshot_free(baseline->statics);
  bspi_lookup_clear(&baseline->hashes);
  free(baseline->stack);
  *baseline = (earlier_state){.statics = bspi_snapshot_take(), .object = *program->object};
  if (bspi_untouched(program)) return;

  pointer_graph graph = bspi_graph_survey(program->arguments, program->object);
  for (size_t i = graph.nstatics; i < graph.nnodes; i++)
    *bspi_lookup(&baseline->hashes, graph.nodes[i].span.start, 0) = span_hash(graph.nodes[i].span);
  for (const pointer_slot *slot = graph.slots; slot < graph.slots + graph.nslots; slot++)
    if (!carried_block(&graph, slot))
      *bspi_lookup(&baseline->hashes, slot->address, word_at(slot->address)) = 1;

  address_range stack = bspi_stack_above(graph.heap, __builtin_frame_address(0));
  baseline->stack = bspi_allocate(stack.size, 1);
  baseline->stack_size = stack.size;
  copy_unchecked(baseline->stack, stack.start, stack.size);
  bspi_graph_free(&graph);
}

bool bspi_static_changed(const program_state *program, address_range span) {
  if (span.start == (char *)program->object) return *program->object != program->baseline.object;
  return bspi_snapshot_differs(program->baseline.statics, span);
}

bool bspi_pointer_unchanged(program_state *program, const pointer_graph *graph, char *slot) {
  earlier_state *baseline = &program->baseline;
  if (!bspi_find(&baseline->hashes, slot, word_at(slot))) return false;
  address_range stack = bspi_stack_above(graph->heap, pointer_at(slot));
  if (stack.size > baseline->stack_size) return false;
  for (size_t back = WORD; back < stack.size + WORD; back += WORD)
    if (word_at(span_end(stack) - back) != word_at(baseline->stack + baseline->stack_size - back))
      return false;
  return true;
}

static bool block_changed(const program_state *program, address_range block) {
  size_t former = bspi_find(&program->baseline.hashes, block.start, 0);
  return !former || former != span_hash(block);
}

static size_t group_of(size_t *groups, size_t node) {
  while (groups[node] != node) node = groups[node] = groups[groups[node]];
  return node;
}

bool *bspi_changed_nodes(program_state *program, pointer_graph *graph) {
  bool *changed = bspi_allocate(graph->nnodes, sizeof *changed);
  size_t *groups = bspi_allocate(graph->nnodes, sizeof *groups);
  for (size_t i = 0; i < graph->nnodes; i++) {
    address_range span = graph->nodes[i].span;
    groups[i] = i;
    changed[i] =
        i < graph->nstatics ? bspi_static_changed(program, span) : block_changed(program, span);
  }
  for (const pointer_slot *slot = graph->slots; slot < graph->slots + graph->nslots; slot++) {
    if (!graph->nodes[slot->node].sound) continue;
    const graph_node *block = carried_block(graph, slot);
    if (block) {
      size_t group = group_of(groups, slot->node);
      groups[group_of(groups, (size_t)(block - graph->nodes))] = group;
    } else if (bspi_stack_above(graph->heap, pointer_at(slot->address)).size &&
               slot->address != (char *)program->object &&
               !bspi_pointer_unchanged(program, graph, slot->address)) {
      changed[slot->node] = true;
    }
  }
  for (size_t i = 0; i < graph->nnodes; i++) changed[group_of(groups, i)] |= changed[i];
  for (size_t i = 0; i < graph->nnodes; i++) changed[i] = changed[group_of(groups, i)];
  free(groups);
  return changed;
}
