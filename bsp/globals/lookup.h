/* A hash table from a pair of words to a word. All zeros is an empty table. */
#ifndef BSP_GLOBALS_LOOKUP_H
#define BSP_GLOBALS_LOOKUP_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  struct lookup_entry *entries;
  size_t capacity, count;
} lookup_table;

/* The value of a key, 0 if the key is new. `first` is never NULL. Valid until the next call. */
size_t *bspi_lookup(lookup_table *table, const void *first, uintptr_t second);
/* The same value, without adding the key. */
size_t bspi_find(const lookup_table *table, const void *first, uintptr_t second);
void bspi_lookup_clear(lookup_table *table);

#endif
