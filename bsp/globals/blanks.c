#include "bsp/globals/blanks.h"

#include "support/memory.h"

#include <stdlib.h>

enum { MOST_NOTED_BYTES = 16 << 20 };

static address_range noted;
static char *contents;

/* Of a large heap, the end is the most likely to be free. */
void bspi_note_heap_contents(void) {
  address_range heap = bspi_heap_extent();
  noted.size = smaller(heap.size, MOST_NOTED_BYTES);
  noted.start = span_end(heap) - noted.size;
  contents = bspi_reallocate(NULL, noted.size, 1);
  copy_unchecked(contents, noted.start, noted.size);
}

/* malloc leaves addresses in a block, and a size in its last word. */
static bool is_blank(const heap_census *heap, address_range block) {
  for (char *at = block.start; at + WORD < span_end(block); at += WORD) {
    uintptr_t word = word_at(at);
    if (word && !(span_holds(noted, at) && word == word_at(contents + (at - noted.start))) &&
        !bspi_heap_readable(heap, as_address(word)))
      return false;
  }
  return true;
}

lookup_table bspi_classify_blocks(const pointer_graph *graph, const bool *flags, bool wanted) {
  lookup_table classes = {0};
  for (size_t i = graph->nstatics; contents && i < graph->nnodes; i++) {
    const graph_node *block = &graph->nodes[i];
    if (flags[i] != wanted || !block->sound) continue;
    size_t *class = bspi_lookup(&classes, block->name, 0);
    if (*class < LEADS_TO_DATA)
      *class = is_blank(graph->heap, block->span) ? LEADS_TO_BLANK : LEADS_TO_DATA;
  }
  free(contents);
  contents = NULL;
  return classes;
}
