/* The program's variables and the blocks that their pointers lead to, found by following types. */
#ifndef BSP_GLOBALS_GRAPH_H
#define BSP_GLOBALS_GRAPH_H

#include "bsp/globals/heap.h"
#include "bsp/globals/lookup.h"
#include "bsp/globals/types.h"

/* A variable, a member of one, or a block. */
typedef struct {
  address_range span;
  const char *name; /* of the variable through which it was first reached */
  const global_variable *variable;
  size_t first_slot, nslots;
  bool entered; /* some pointer leads inside it */
  bool typed;   /* types account for all of it */
  bool opaque;  /* some type in it hides what it holds */
  bool sound;   /* every pointer in it is a slot, so it can be carried */
} graph_node;

/* A pointer that leads to readable memory. Others, such as NULL, travel as plain bytes. */
typedef struct {
  char *address;
  size_t node;
  size_t target; /* the block that it leads into, plus 1; or 0 */
} pointer_slot;

typedef struct {
  graph_node *nodes; /* first the statics, sorted by address; then the blocks */
  size_t nstatics, nnodes, node_capacity;
  pointer_slot *slots;
  size_t nslots, slot_capacity;
  struct typed_view *pending;
  size_t npending, pending_capacity;
  struct typed_view *doubtful; /* pointers to just before a block, which wait for all others */
  size_t ndoubtful, doubtful_capacity;
  lookup_table seen;
  lookup_table held; /* the value and the node of the first `nheld` slots */
  size_t nheld;
  lookup_table led_by; /* for such a pointer, its node plus 1 */
  heap_census *heap;
  loaded_file *objects;
  size_t nobjects;
} pointer_graph;

/* `arguments` are main's; `*object` is a polymorphic object to include, or NULL. */
pointer_graph bspi_graph_survey(char **arguments, void **object);
void bspi_graph_free(pointer_graph *graph);

/* The block that `address` leads into, if the survey reached it. */
graph_node *bspi_graph_block(pointer_graph *graph, const char *address);
const loaded_file *bspi_graph_object(const pointer_graph *graph, const void *address);

/* The block that a pointer leads into, if that can be carried. */
static inline const graph_node *carried_block(const pointer_graph *graph,
                                              const pointer_slot *slot) {
  return slot->target && graph->nodes[slot->target - 1].sound ? &graph->nodes[slot->target - 1]
                                                              : NULL;
}

#endif
