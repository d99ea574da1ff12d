#include "bsp/globals/lookup.h"

#include "support/hash.h"
#include "support/memory.h"

#include <stdlib.h>

typedef struct lookup_entry {
  const void *first;
  uintptr_t second;
  size_t value;
} lookup_entry;

static lookup_entry *probe(const lookup_table *table, const void *first, uintptr_t second) {
  for (size_t at = hash_word(hash_word(0, (uintptr_t)first), second);; at++) {
    lookup_entry *entry = &table->entries[at & (table->capacity - 1)];
    if (!entry->first || (entry->first == first && entry->second == second)) return entry;
  }
}

static void grow(lookup_table *table) {
  lookup_table old = *table;
  table->capacity = larger(64, 2 * old.capacity);
  table->entries = bspi_allocate(table->capacity, sizeof(lookup_entry));
  for (size_t i = 0; i < old.capacity; i++) {
    lookup_entry entry = old.entries[i];
    if (entry.first) *probe(table, entry.first, entry.second) = entry;
  }
  free(old.entries);
}

size_t *bspi_lookup(lookup_table *table, const void *first, uintptr_t second) {
  if (4 * table->count >= 3 * table->capacity) grow(table);
  lookup_entry *entry = probe(table, first, second);
  if (!entry->first) {
    *entry = (lookup_entry){first, second, 0};
    table->count++;
  }
  return &entry->value;
}

size_t bspi_find(const lookup_table *table, const void *first, uintptr_t second) {
  return table->count ? probe(table, first, second)->value : 0;
}

void bspi_lookup_clear(lookup_table *table) {
  free(table->entries);
  *table = (lookup_table){0};
}
