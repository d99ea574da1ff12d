/* Which variables lead only to blocks that the program has allocated but not filled. A guess, fit
 * for a warning: a stored 0 looks like nothing, and a recycled block may look filled. */
#ifndef BSP_GLOBALS_BLANKS_H
#define BSP_GLOBALS_BLANKS_H

#include "bsp/globals/graph.h"

/* Before the allocations: malloc hands out whatever the heap holds now. */
void bspi_note_heap_contents(void);

enum { LEADS_TO_BLANK = 1, LEADS_TO_DATA };

/* One of those by variable name, for the blocks whose entry in `flags` equals `wanted`. Without a
 * note of the heap, the table is empty. This drops the note. */
lookup_table bspi_classify_blocks(const pointer_graph *graph, const bool *flags, bool wanted);

#endif
