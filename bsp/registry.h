/* Registrations. Every process hands out slots in the same order, so a slot names the same
 * registration everywhere and no address is ever shared. */
#ifndef BSP_REGISTRY_H
#define BSP_REGISTRY_H

#include "bsp/address_map.h"
#include "bsp/code.h"

#include <stdbool.h>

enum { MAX_REGISTRATIONS = 1 << 26, REMEMBERED_POPS = 256 };

typedef struct {
  size_t size, least_size; /* here, and of all processes */
  code_place site;
  size_t *sizes;     /* by pid, or NULL where all are as here */
  code_place *sites; /* likewise */
  uint64_t serial;   /* counts pushes */
  slot_number older; /* the registration of the same address that this one hides; if free, the
                        next free slot */
  slot_number newer;
  bool live, null_on_all;
} registration;

/* A push or a pop that waits for the sync. */
typedef struct {
  const void *address;
  call_site site;
  size_t size;      /* of a push */
  uint64_t serial;  /* the pushes that came before it */
  slot_number slot; /* once the sync has found it */
} change;

typedef struct {
  change *changes;
  size_t count, capacity;
} change_list;

typedef struct {
  address_map map;
  char **bases;          /* by slot; apart, because neighbours read it for bsp_direct_get */
  char **retired_bases;  /* which they may do until the exchange */
  registration *entries; /* by slot */
  size_t slot_count, slot_capacity, live_count;
  slot_number first_free;
  uint64_t serial;
  change_list pushes, pops;
  change *popped; /* the latest, in a ring, for error messages */
  size_t popped_count;
} registry;

void bspi_open_registry(registry *areas);
void bspi_close_registry(registry *areas);

static inline bool has_changes(const registry *areas) {
  return areas->pushes.count | areas->pops.count;
}

/* Before the exchange: gives each push a slot and finds that of each pop, but for pops of NULL.
 * Returns the first pop of an address that is not registered, or NULL. */
const change *bspi_resolve_changes(registry *areas);
/* Equal on all processes only if they need to tell each other nothing more. */
uint64_t bspi_digest_of_changes(const registry *areas);

/* What a pop tells the others. Which NULL it means depends on the pushes before it. */
static inline uint64_t pop_value(const change *pop) {
  return pop->address ? pop->slot : ~pop->serial;
}

/* For what the others said. The registry takes over `sizes` and `sites`. */
void bspi_note_differences(registry *areas, const change *push, size_t *sizes, code_place *sites,
                           bool null_on_all);
/* Resolves a pop of NULL to `slot`, or for 0 to the newest registration that is NULL on all
 * processes. False if that is no live registration of NULL here. */
bool bspi_resolve_null_pop(registry *areas, change *pop, slot_number slot);

/* After the superstep's transfers, which may still use the popped areas. */
void bspi_commit_changes(registry *areas);

static inline size_t size_on(const registration *entry, int pid) {
  return entry->sizes ? entry->sizes[pid] : entry->size;
}

#endif
