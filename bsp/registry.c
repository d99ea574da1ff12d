#include "bsp/registry.h"

#include "bsp/checks.h"
#include "support/fail.h"
#include "support/memory.h"

#include <bsp.h>

void bspi_open_registry(registry *areas) {
  *areas = (registry){.slot_count = 1, .popped = bspi_allocate(REMEMBERED_POPS, sizeof(change))};
  bspi_open_map(&areas->map);
}

static void free_differences(registration *entry) {
  if (!entry->sizes && !entry->sites) return;
  free(entry->sizes);
  free(entry->sites);
  entry->sizes = NULL;
  entry->sites = NULL;
}

void bspi_close_registry(registry *areas) {
  for (size_t slot = 1; slot < areas->slot_count; slot++) free_differences(&areas->entries[slot]);
  free(areas->map.entries);
  free(areas->bases);
  free(areas->retired_bases);
  free(areas->entries);
  free(areas->pushes.changes);
  free(areas->pops.changes);
  free(areas->popped);
}

static inline void add_change(change_list *list, change added) {
  if (list->count == list->capacity)
    list->changes = bspi_extend(list->changes, &list->capacity, list->count + 1, sizeof added);
  list->changes[list->count++] = added;
}

void bsp_push_reg(const void *area, size_t nbytes) {
  enter_section_call("bsp_push_reg", CALLER);
  registry *areas = &bspi_ctx.areas;
  if (UNLIKELY(!area || is_absurd(nbytes) || (uintptr_t)area == UINTPTR_MAX))
    bspi_check_area(area, nbytes);
  if (areas->live_count + areas->pushes.count >= MAX_REGISTRATIONS)
    bspi_fail("more than the limit of %d registrations. Is a bsp_pop_reg missing from a loop?",
              MAX_REGISTRATIONS);
  add_change(&areas->pushes, (change){area, CALLER, nbytes, areas->serial++, 0});
}

void bsp_pop_reg(const void *area) {
  enter_section_call("bsp_pop_reg", CALLER);
  registry *areas = &bspi_ctx.areas;
  add_change(&areas->pops, (change){area, CALLER, 0, areas->serial, 0});
}

static void make_room_for_slots(registry *areas, size_t count) {
  if (count <= areas->slot_capacity) return;
  size_t old_capacity = areas->slot_capacity;
  areas->entries = bspi_extend(areas->entries, &areas->slot_capacity, count, sizeof(registration));
  areas->retired_bases = areas->bases;
  areas->bases = bspi_allocate(areas->slot_capacity, sizeof *areas->bases);
  if (old_capacity) memcpy(areas->bases, areas->retired_bases, old_capacity * sizeof *areas->bases);
}

static void point_at(const registry *areas, map_entry *entry, slot_number slot) {
  bool suits_record = slot < SHORT_SLOTS;
  entry->start = place_of(slot, 0);
  entry->least_size = suits_record ? areas->entries[slot].least_size : 0;
  entry->sizes = suits_record ? areas->entries[slot].sizes : NULL;
}

static void link_push(registry *areas, change *push) {
  slot_number slot = areas->first_free;
  if (slot)
    areas->first_free = areas->entries[slot].older;
  else
    slot = (slot_number)areas->slot_count++;
  map_entry *entry = bspi_map_insert(&areas->map, push->address);
  slot_number older = slot_in(entry);
  if (older) areas->entries[older].newer = slot;
  areas->entries[slot] = (registration){.size = push->size,
                                        .least_size = push->size,
                                        .site = bspi_code_place(push->site),
                                        .serial = push->serial,
                                        .older = older,
                                        .live = true,
                                        .null_on_all = !push->address};
  areas->bases[slot] = (char *)push->address;
  areas->live_count++;
  point_at(areas, entry, slot);
  push->slot = slot;
}

static void unlink_pop(registry *areas, change *pop, map_entry *entry, slot_number slot) {
  registration *popped = &areas->entries[slot];
  if (popped->older) areas->entries[popped->older].newer = popped->newer;
  if (popped->newer)
    areas->entries[popped->newer].older = popped->older;
  else if (popped->older)
    point_at(areas, entry, popped->older);
  else
    bspi_map_remove(&areas->map, entry);
  popped->live = false;
  areas->live_count--;
  pop->slot = slot;
}

const change *bspi_resolve_changes(registry *areas) {
  make_room_for_slots(areas, 1 + areas->live_count + areas->pushes.count);
  size_t linked = 0;
  for (size_t i = 0; i < areas->pops.count; i++) {
    change *pop = &areas->pops.changes[i];
    while (linked < areas->pushes.count && areas->pushes.changes[linked].serial < pop->serial)
      link_push(areas, &areas->pushes.changes[linked++]);
    map_entry *entry = map_find(&areas->map, pop->address);
    if (!slot_in(entry)) return pop;
    if (pop->address) unlink_pop(areas, pop, entry, slot_in(entry));
  }
  while (linked < areas->pushes.count) link_push(areas, &areas->pushes.changes[linked++]);
  return NULL;
}

uint64_t bspi_digest_of_changes(const registry *areas) {
  uint64_t sizes = areas->pushes.count, sites = 0, slots = areas->pops.count;
  for (size_t i = 0; i < areas->pushes.count; i++) {
    const change *push = &areas->pushes.changes[i];
    sizes = hash_word(sizes, push->address ? push->size : SIZE_MAX);
    sites = hash_word(sites, areas->entries[push->slot].site);
  }
  for (size_t i = 0; i < areas->pops.count; i++)
    slots = hash_word(slots, pop_value(&areas->pops.changes[i]));
  return hash_word(hash_word(hash_word(0, sizes), sites), slots);
}

void bspi_note_differences(registry *areas, const change *push, size_t *sizes, code_place *sites,
                           bool null_on_all) {
  registration *entry = &areas->entries[push->slot];
  entry->sizes = sizes;
  for (int pid = 0; sizes && pid < bspi_ctx.nprocs; pid++)
    entry->least_size = smaller(entry->least_size, sizes[pid]);
  entry->sites = sites;
  entry->null_on_all = null_on_all;
  if (entry->live && !entry->newer)
    point_at(areas, map_find(&areas->map, push->address), push->slot);
}

bool bspi_resolve_null_pop(registry *areas, change *pop, slot_number slot) {
  map_entry *entry = map_find(&areas->map, NULL);
  if (!slot) {
    slot = slot_in(entry);
    while (slot &&
           (!areas->entries[slot].null_on_all || areas->entries[slot].serial >= pop->serial))
      slot = areas->entries[slot].older;
  }
  if (!slot || !areas->entries[slot].live || areas->bases[slot]) return false;
  unlink_pop(areas, pop, entry, slot);
  return true;
}

void bspi_commit_changes(registry *areas) {
  for (size_t i = 0; i < areas->pops.count; i++) {
    const change *pop = &areas->pops.changes[i];
    free_differences(&areas->entries[pop->slot]);
    areas->entries[pop->slot].older = areas->first_free;
    areas->first_free = pop->slot;
    areas->popped[areas->popped_count++ % REMEMBERED_POPS] = *pop;
  }
  areas->pushes.count = areas->pops.count = 0;
  if (!areas->retired_bases) return;
  free(areas->retired_bases);
  areas->retired_bases = NULL;
}
