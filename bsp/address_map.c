#include "bsp/address_map.h"

#include "support/memory.h"

#include <stdlib.h>

/* A collision costs a put a mispredicted branch, so a small table is kept nearly empty. */
enum { FIRST_CAPACITY = 1024, LOAD_DIVISOR = 4 };

static address_map empty_map(size_t capacity) {
  return (address_map){bspi_allocate(capacity, sizeof(map_entry)), capacity, 0};
}

void bspi_open_map(address_map *map) { *map = empty_map(FIRST_CAPACITY); }

static void grow(address_map *map) {
  address_map grown = empty_map(2 * map->capacity);
  for (const map_entry *entry = map->entries; entry < map->entries + map->capacity; entry++)
    if (entry->key) *map_find(&grown, (const void *)~entry->key) = *entry;
  grown.count = map->count;
  free(map->entries);
  *map = grown;
}

map_entry *bspi_map_insert(address_map *map, const void *address) {
  if (map->count >= map->capacity / LOAD_DIVISOR) grow(map);
  map_entry *entry = map_find(map, address);
  map->count += !entry->key;
  entry->key = ~(uintptr_t)address;
  return entry;
}

/* Moves back each later entry of the cluster whose probe would otherwise stop at the gap. */
void bspi_map_remove(address_map *map, map_entry *entry) {
  size_t gap = (size_t)(entry - map->entries), mask = map->capacity - 1;
  for (size_t next = (gap + 1) & mask; map->entries[next].key; next = (next + 1) & mask) {
    size_t home = home_of(map, map->entries[next].key);
    if (((next - home) & mask) < ((next - gap) & mask)) continue;
    map->entries[gap] = map->entries[next];
    gap = next;
  }
  map->entries[gap] = (map_entry){0};
  map->count--;
}
