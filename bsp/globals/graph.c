#include "bsp/globals/graph.h"

#include "support/hash.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* Memory seen as one value of a type. */
typedef struct typed_view {
  size_t node;
  char *address;
  const type_layout *type;
  const type_layout *node_value; /* of the standard container that led here */
} typed_view;

static size_t add_node(pointer_graph *graph, graph_node node) {
  graph->nodes =
      bspi_make_room(graph->nodes, &graph->node_capacity, graph->nnodes + 1, sizeof node);
  graph->nodes[graph->nnodes] = node;
  return graph->nnodes++;
}

/* One entry of `seen` has a bit for each of 64 words in a row, which keeps the table in the cache.
 */
static const void *row_of(const void *address) {
  return as_address((uintptr_t)address | (uintptr_t)63 * WORD);
}

static size_t bit_of(const void *address) { return (size_t)1 << (uintptr_t)address / WORD % 64; }

static bool first_time(pointer_graph *graph, const void *address, uintptr_t what) {
  size_t *row = bspi_lookup(&graph->seen, row_of(address), what), former = *row;
  *row |= bit_of(address);
  return *row != former;
}

static bool is_slot(const pointer_graph *graph, const void *address) {
  return bspi_find(&graph->seen, row_of(address), 0) & bit_of(address);
}

static size_t room(const pointer_graph *graph, typed_view view) {
  address_range span = graph->nodes[view.node].span;
  return span_holds(span, view.address) ? (size_t)(span_end(span) - view.address) : 0;
}

static void queue(pointer_graph *graph, typed_view view) {
  graph->pending =
      bspi_make_room(graph->pending, &graph->pending_capacity, graph->npending + 1, sizeof view);
  graph->pending[graph->npending++] = view;
}

static void add_slot(pointer_graph *graph, size_t node, char *address) {
  if (!first_time(graph, address, 0)) return;
  graph->slots =
      bspi_make_room(graph->slots, &graph->slot_capacity, graph->nslots + 1, sizeof(pointer_slot));
  graph->slots[graph->nslots++] = (pointer_slot){.address = address, .node = node};
}

const loaded_file *bspi_graph_object(const pointer_graph *graph, const void *address) {
  if (!address || bspi_heap_is_among_small(graph->heap, address)) return NULL;
  return bsearch(address, graph->objects, graph->nobjects, sizeof(loaded_file), span_search);
}

static address_range block_around(const pointer_graph *graph, const char *address) {
  return bspi_graph_object(graph, address) ? (address_range){0}
                                           : bspi_heap_block(graph->heap, address);
}

graph_node *bspi_graph_block(pointer_graph *graph, const char *address) {
  size_t index = bspi_find(&graph->led_by, address, 0);
  address_range block = index ? (address_range){0} : block_around(graph, address);
  if (block.start) index = *bspi_heap_mark(graph->heap, block.start);
  return index ? &graph->nodes[index - 1] : NULL;
}

static bool constant_word(const pointer_graph *graph, const char *address) {
  return bspi_graph_object(graph, address) && (uintptr_t)address % WORD == 0;
}

/* By the C++ ABI, the distance to the whole object and the type_info precede a virtual table, and
 * the name is the second word of a type_info. */
static const type_layout *dynamic_type(const pointer_graph *graph, char **object) {
  char *table = pointer_at(*object);
  if (!constant_word(graph, table) || !constant_word(graph, table - (size_t)2 * WORD)) return NULL;
  char *information = pointer_at(table - WORD);
  if (!constant_word(graph, information) || !constant_word(graph, information + WORD)) return NULL;
  char *name = pointer_at(information + WORD);
  if (!bspi_graph_object(graph, name)) return NULL;
  const type_layout *type = bspi_class_named(name);
  if (type) *object += (ptrdiff_t)word_at(table - (size_t)2 * WORD);
  return type;
}

/* new[] puts the count before elements that have destructors. */
static bool follows_array_cookie(address_range block, typed_view view) {
  size_t offset = (size_t)(view.address - block.start), left = block.size - offset;
  if (offset != larger(WORD, view.type->alignment)) return false;
  size_t count = word_at(view.address - WORD), slack = block.size > 65536 ? 65536 : 3 * WORD;
  return count && count <= left / view.type->size && left - count * view.type->size < slack;
}

/* A pointer to the start of a block makes it an array; one to the inside vouches for one value. */
static void view_block(pointer_graph *graph, typed_view view, bool whole) {
  graph_node *node = &graph->nodes[view.node];
  const type_layout *type = view.type;
  whole |= view.address == node->span.start || follows_array_cookie(node->span, view);
  if (type->node_links) {
    queue(graph, view);
    if (!whole || !view.node_value) return;
    node->typed = true;
    view.address += round_up(type->size, larger(view.node_value->alignment, 1));
    queue(graph, (typed_view){view.node, view.address, view.node_value, NULL});
    return;
  }
  node->typed |= whole && type->size <= room(graph, view);
  if (type->plain) return;
  do {
    queue(graph, view);
    view.address += type->size;
  } while (whole && !type->open_ended && type->size <= room(graph, view));
}

static size_t node_for(pointer_graph *graph, address_range block, size_t holder) {
  size_t *index = bspi_heap_mark(graph->heap, block.start);
  if (!*index)
    *index = 1 + add_node(graph, (graph_node){.span = block, .name = graph->nodes[holder].name});
  return *index - 1;
}

/* `view` has the pointer's value and what it points to, but still the node that it came from. */
static void follow(pointer_graph *graph, typed_view view) {
  const graph_node *variable =
      bspi_heap_is_among_small(graph->heap, view.address)
          ? NULL
          : bsearch(view.address, graph->nodes, graph->nstatics, sizeof(graph_node), span_search);
  address_range block = variable ? variable->span : block_around(graph, view.address);
  if (!span_holds(block, view.address)) return;
  if (variable) {
    view.node = (size_t)(variable - graph->nodes);
  } else {
    view.node = node_for(graph, block, view.node);
    graph->nodes[view.node].entered = true;
  }
  if (view.type && view.type->polymorphic)
    view.type = room(graph, view) >= WORD ? dynamic_type(graph, &view.address) : NULL;
  if (!view.type || !room(graph, view) ||
      !first_time(graph, view.address,
                  hash_word((uintptr_t)view.type, 0) ^ (uintptr_t)view.node_value))
    return;
  if (variable) {
    queue(graph, view); /* a pool of bytes may hold structs */
  } else {
    view_block(graph, view, false);
  }
}

/* For `malloc(n) - 1`, the block that the pointer lies one element before. */
static address_range block_after(const pointer_graph *graph, typed_view view) {
  if (!view.address || !view.type || view.type->polymorphic) return (address_range){0};
  char *first = as_address((uintptr_t)view.address + view.type->size);
  address_range block = block_around(graph, first);
  return block.start == first ? block : (address_range){0};
}

static bool has_pointer(pointer_graph *graph, size_t node, const char *value) {
  for (; graph->nheld < graph->nslots; graph->nheld++) {
    pointer_slot slot = graph->slots[graph->nheld];
    char *held = pointer_at(slot.address);
    *bspi_lookup(&graph->held, row_of(held), slot.node) |= bit_of(held);
  }
  return bspi_find(&graph->held, row_of(value), node) & bit_of(value);
}

/* Such a pointer may also be the end of the block before. It is not if nothing leads into that
 * block; it is if its holder also has that block's start, or something else leads to the next.
 * Otherwise the two blocks travel as one, which serves both readings. */
static void follow_from_before(pointer_graph *graph, typed_view view) {
  address_range block = block_after(graph, view), before = block_around(graph, view.address);
  if (!block.start) return;
  size_t earlier = before.start ? *bspi_heap_mark(graph->heap, before.start) : 0;
  if (earlier && graph->nodes[earlier - 1].entered) {
    size_t later = *bspi_heap_mark(graph->heap, block.start);
    if ((later && graph->nodes[later - 1].entered) || has_pointer(graph, view.node, before.start))
      return;
    view.node = earlier - 1;
    graph->nodes[view.node].span.size = (size_t)(span_end(block) - before.start);
  } else {
    view.node = node_for(graph, block, view.node);
  }
  *bspi_lookup(&graph->led_by, view.address, 0) = view.node + 1;
  view.address = block.start;
  if (first_time(graph, view.address, hash_word((uintptr_t)view.type, 0)))
    view_block(graph, view, true);
}

/* A functor of more than two words always lies in a block. */
static void follow_functor(pointer_graph *graph, typed_view view) {
  const char *manager = pointer_at(view.address + (size_t)2 * WORD);
  view.type = bspi_graph_object(graph, manager) ? bspi_functor_of(manager) : NULL;
  view.address = pointer_at(view.address);
  if (view.type && view.type->size > (size_t)2 * WORD) follow(graph, view);
}

static void visit(pointer_graph *graph, typed_view view) {
  const type_layout *type = view.type;
  if (type->plain || type->size > room(graph, view)) return;
  if (type->node_value) view.node_value = type->node_value;
  typed_view part = view;
  if (type->kind == TYPE_POINTER) {
    part.address = pointer_at(view.address);
    if (!part.address) return;
    part.type = bspi_pointee(type);
    bool before_a_block = block_after(graph, part).start;
    /* The end of a large block may be the end of its mapping. */
    if (!before_a_block && !bspi_heap_readable(graph->heap, part.address) &&
        !bspi_heap_readable(graph->heap, as_address((uintptr_t)part.address - 1)))
      return;
    add_slot(graph, view.node, view.address);
    if (before_a_block) {
      graph->doubtful = bspi_make_room(graph->doubtful, &graph->doubtful_capacity,
                                       graph->ndoubtful + 1, sizeof part);
      graph->doubtful[graph->ndoubtful++] = part;
    } else {
      follow(graph, part);
    }
  } else if (type->kind == TYPE_ARRAY) {
    part.type = type->element;
    size_t count = (type->open_ended ? room(graph, view) : type->size) / part.type->size;
    for (; count--; part.address += part.type->size) visit(graph, part);
  } else if (type->kind == TYPE_RECORD) {
    if (type->callable) follow_functor(graph, view);
    for (size_t i = 0; i < type->nmembers; i++) {
      part.address = view.address + type->members[i].offset;
      part.type = type->members[i].type;
      visit(graph, part);
    }
  } else {
    graph->nodes[view.node].opaque = true;
  }
}

/* Members go one by one, so that a rank keeps those that process 0 has not changed. */
static void add_static(pointer_graph *graph, const global_variable *variable, address_range span,
                       const type_layout *type) {
  if (type->mpi_handle) return;
  if (type->divisible && type->nmembers && type->kind == TYPE_RECORD && !variable->guard) {
    for (const member_layout *member = type->members; member < type->members + type->nmembers;
         member++)
      add_static(graph, variable, (address_range){span.start + member->offset, member->type->size},
                 member->type);
    return;
  }
  graph_node node = {.span = span, .name = variable->name, .variable = variable, .typed = true};
  queue(graph, (typed_view){add_node(graph, node), span.start, type, NULL});
}

static void add_statics(pointer_graph *graph, void **object) {
  size_t nmodules = 0;
  bspi_modules(&nmodules);
  for (size_t m = 0; m < nmodules; m++) {
    const variable_list *list = bspi_variables_of(m);
    for (size_t i = 0; i < list->count; i++) {
      const global_variable *variable = &list->variables[i];
      bool unconstructed = variable->guard && !*variable->guard;
      if (variable->type && !unconstructed)
        add_static(graph, variable, variable->span, variable->type);
    }
  }
  if (*object)
    add_node(graph,
             (graph_node){.span = {(char *)object, WORD}, .name = "BSP_program", .typed = true});

  graph->nstatics = graph->nnodes;
  qsort(graph->nodes, graph->nstatics, sizeof(graph_node), span_order);
  for (typed_view *view = graph->pending; view < graph->pending + graph->npending; view++) {
    const graph_node *node =
        bsearch(view->address, graph->nodes, graph->nstatics, sizeof(graph_node), span_search);
    view->node = (size_t)(node - graph->nodes);
  }
}

/* The object may lie on the stack, where only its class tells its extent. */
static void add_object(pointer_graph *graph, void **object) {
  const graph_node *root =
      bsearch(object, graph->nodes, graph->nstatics, sizeof(graph_node), span_search);
  typed_view view = {.node = (size_t)(root - graph->nodes), .address = *object};
  add_slot(graph, view.node, (char *)object);
  view.type = dynamic_type(graph, &view.address);
  if (view.type && bspi_stack_above(graph->heap, view.address).size)
    bspi_heap_declare(graph->heap, (address_range){view.address, view.type->size});
  follow(graph, view);
}

/* The kernel lays out the environment's pointers after those of the arguments. */
static void declare_arguments(pointer_graph *graph, char **arguments) {
  for (int list = 0; arguments && list < 2; list++) {
    char **first = arguments;
    for (; *arguments; arguments++)
      if (bspi_heap_readable(graph->heap, *arguments))
        bspi_heap_declare(graph->heap, (address_range){*arguments, strlen(*arguments) + 1});
    arguments++;
    bspi_heap_declare(graph->heap,
                      (address_range){(char *)first, (size_t)(arguments - first) * WORD});
  }
}

/* A value cannot show that a word is a pointer, but it can show that it is none. */
static bool may_hide_a_pointer(pointer_graph *graph, address_range span) {
  char *at = as_address(round_up((uintptr_t)span.start, WORD));
  for (; at + WORD <= span_end(span); at += WORD)
    if (bspi_heap_readable(graph->heap, pointer_at(at)) && !is_slot(graph, at)) return true;
  return false;
}

/* Sorts the slots by node, and notes where they lead. */
static void settle_slots(pointer_graph *graph) {
  for (size_t i = 0; i < graph->nslots; i++) graph->nodes[graph->slots[i].node].nslots++;
  for (size_t i = 0, end = 0; i < graph->nnodes; i++)
    graph->nodes[i].first_slot = end += graph->nodes[i].nslots;
  pointer_slot *sorted = bspi_reallocate(NULL, graph->nslots, sizeof *sorted);
  for (size_t i = graph->nslots; i-- > 0;) {
    pointer_slot slot = graph->slots[i];
    const graph_node *block = bspi_graph_block(graph, pointer_at(slot.address));
    if (block) slot.target = 1 + (size_t)(block - graph->nodes);
    sorted[--graph->nodes[slot.node].first_slot] = slot;
  }
  free(graph->slots);
  graph->slots = sorted;
}

pointer_graph bspi_graph_survey(char **arguments, void **object) {
  pointer_graph graph = {.heap = bspi_heap_census()};
  graph.nodes = bspi_make_room(NULL, &graph.node_capacity, 1, sizeof(graph_node));
  graph.pending = bspi_make_room(NULL, &graph.pending_capacity, 1, sizeof(typed_view));
  graph.objects = bspi_loaded_objects(&graph.nobjects);
  declare_arguments(&graph, arguments);
  add_statics(&graph, object);
  if (*object) add_object(&graph, object);
  while (graph.npending || graph.ndoubtful) {
    if (graph.npending) {
      visit(&graph, graph.pending[--graph.npending]);
    } else {
      follow_from_before(&graph, graph.doubtful[--graph.ndoubtful]);
    }
  }

  settle_slots(&graph);
  for (graph_node *node = graph.nodes; node < graph.nodes + graph.nnodes; node++)
    node->sound = (node->typed && !node->opaque) || !may_hide_a_pointer(&graph, node->span);
  return graph;
}

void bspi_graph_free(pointer_graph *graph) {
  free(graph->nodes);
  free(graph->slots);
  free(graph->pending);
  free(graph->doubtful);
  bspi_lookup_clear(&graph->led_by);
  free(graph->objects);
  bspi_lookup_clear(&graph->held);
  bspi_lookup_clear(&graph->seen);
  bspi_heap_free(graph->heap);
}
