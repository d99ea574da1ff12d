/* What this process has changed since an earlier moment: its variables, and what they lead to. */
#ifndef BSP_GLOBALS_CHANGES_H
#define BSP_GLOBALS_CHANGES_H

#include "bsp/globals/graph.h"

typedef struct {
  static_snapshot *statics;
  lookup_table hashes; /* of blocks; also the pointers that cannot be carried, with their values */
  char *stack;         /* a copy of its top */
  size_t stack_size;
  void *object;
} earlier_state;

typedef struct {
  char **arguments;
  void **object;
  const static_snapshot *at_load;
  const static_snapshot *at_pid; /* when process 0 first asked for its pid, or NULL */
  earlier_state baseline;
} program_state;

/* Whether all variables are as they were loaded. Costs no look at the debug information. */
bool bspi_untouched(const program_state *program);

void bspi_baseline_take(program_state *program);

bool bspi_static_changed(const program_state *program, address_range span);

/* Whether a pointer that cannot be carried is as at the baseline, so that each rank has its own. */
bool bspi_pointer_unchanged(program_state *program, const pointer_graph *graph, char *slot);

/* A flag for each node, to be released with free. Nodes that pointers join count as changed
 * together: if they travelled apart, their sharing would be lost. */
bool *bspi_changed_nodes(program_state *program, pointer_graph *graph);

#endif
