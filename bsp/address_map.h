/* From a local address to its newest registration: a hash table with linear probing, whose entries
 * hold all that a put needs. */
#ifndef BSP_ADDRESS_MAP_H
#define BSP_ADDRESS_MAP_H

#include "bsp/records.h"
#include "support/hash.h"

typedef struct {
  uintptr_t key;       /* the address inverted, so that a zeroed entry is empty */
  short_place start;   /* place_of(slot, 0) */
  size_t least_size;   /* of all processes; 0 if the slot is too high for a short record */
  const size_t *sizes; /* by pid, where they differ */
} map_entry;

typedef struct {
  map_entry *entries;
  size_t capacity, count; /* the capacity is a power of two */
} address_map;

void bspi_open_map(address_map *map);
/* The entry for `address`, which is added if need be. */
map_entry *bspi_map_insert(address_map *map, const void *address);
void bspi_map_remove(address_map *map, map_entry *entry);

static inline size_t home_of(const address_map *map, uintptr_t key) {
  return (key * GOLDEN_RATIO >> 32) * map->capacity >> 32;
}

/* An empty entry, with slot 0 and size 0, if `address` is not there. */
ALWAYS_INLINE map_entry *map_find(const address_map *map, const void *address) {
  uintptr_t key = ~(uintptr_t)address;
  map_entry *entry = &map->entries[home_of(map, key)];
  while (UNLIKELY(entry->key != key) && entry->key)
    if (++entry == map->entries + map->capacity) entry = map->entries;
  return entry;
}

static inline slot_number slot_in(const map_entry *entry) {
  return (slot_number)(entry->start >> 32);
}

#endif
