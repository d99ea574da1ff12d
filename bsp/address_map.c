#include "bsp/address_map.h"

#include "support/memory.h"

#include <stdlib.h>

/* A collision costs a put a mispredicted branch, so a small table is kept nearly empty. */
enum { FIRST_BITS = 10, LOAD_DIVISOR = 4 };

static address_map empty_map(unsigned bits) {
  size_t capacity = (size_t)1 << bits;
  return (address_map){bspi_allocate(capacity, sizeof(map_entry)), 64 - bits, capacity - 1, 0};
}

void bspi_open_map(address_map *map) { *map = empty_map(FIRST_BITS); }

static void grow(address_map *map) {
  address_map grown = empty_map(64 - map->shift + 1);
  for (const map_entry *entry = map->entries; entry <= map->entries + map->mask; entry++)
    if (entry->key) *map_find(&grown, (const void *)~entry->key) = *entry;
  grown.count = map->count;
  free(map->entries);
  *map = grown;
}

map_entry *bspi_map_insert(address_map *map, const void *address) {
  if (map->count > map->mask / LOAD_DIVISOR) grow(map);
  map_entry *entry = map_find(map, address);
  map->count += !entry->key;
  entry->key = ~(uintptr_t)address;
  return entry;
}

/* Moves back each later entry of the cluster whose probe would otherwise stop at the gap. */
void bspi_map_remove(address_map *map, map_entry *entry) {
  size_t gap = (size_t)(entry - map->entries);
  for (size_t next = (gap + 1) & map->mask; map->entries[next].key; next = (next + 1) & map->mask) {
    size_t home = home_of(map, map->entries[next].key);
    if (((next - home) & map->mask) < ((next - gap) & map->mask)) continue;
    map->entries[gap] = map->entries[next];
    gap = next;
  }
  map->entries[gap] = (map_entry){0};
  map->count--;
}
