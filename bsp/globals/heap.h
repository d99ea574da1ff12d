/* Which block of memory a pointer leads into. The answer comes from the allocator's own records,
 * so it needs no link flags and costs the program's allocations nothing. */
#ifndef BSP_GLOBALS_HEAP_H
#define BSP_GLOBALS_HEAP_H

#include "bsp/globals/span.h"

typedef struct heap_census heap_census;

/* Where malloc keeps its small blocks, used or not. */
address_range bspi_heap_extent(void);

/* Lists what is allocated now. Later allocations are not seen. */
heap_census *bspi_heap_census(void);
void bspi_heap_free(heap_census *heap);

/* Makes a part of the main thread's stack known as a block. */
void bspi_heap_declare(heap_census *heap, address_range block);

/* The block that `address` lies in or just behind; its start is NULL if none is known. */
address_range bspi_heap_block(heap_census *heap, const char *address);

/* A word for the caller's use that belongs to such a block, at first 0. Valid until the next call.
 */
size_t *bspi_heap_mark(heap_census *heap, const char *start);

/* Those that are no mapping of their own. */
const address_range *bspi_heap_small_blocks(const heap_census *heap, size_t *count);
/* Whether `address` lies in the range that those take, which is quick to tell. */
bool bspi_heap_is_among_small(const heap_census *heap, const char *address);

/* free keeps blocks up to this size in caches, where they still look allocated. */
enum { LARGEST_CACHED = 1040 };
bool bspi_heap_is_cached(address_range block);

/* The address of operator new or new[], if that gave the block and AddressSanitizer will insist on
 * the matching delete; otherwise NULL. */
const char *bspi_heap_allocator(const char *block);

/* Whether `address` can be read. A word for which this is false is not a live pointer. */
bool bspi_heap_readable(const heap_census *heap, const char *address);

/* From `address` to the top of the main thread's stack, or empty if it lies elsewhere. */
address_range bspi_stack_above(const heap_census *heap, char *address);

#endif
