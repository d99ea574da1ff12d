/* The texts of the argument checks. */
#include "bsp/checks.h"

#include "bsp/groups.h"
#include "bsp/lines.h"
#include "support/fail.h"
#include "support/memory.h"

void bspi_fail_outside_section(void) {
  bspi_fail("called outside a section. Call it between bsp_begin and bsp_end.");
}

void bspi_fail_pid(int pid) {
  bspi_fail("pid %d is out of range: the processes are numbered 0 to %d.", pid,
            bspi_ctx.nprocs - 1);
}

void bspi_fail_size(const char *what, size_t nbytes) {
  if ((ptrdiff_t)nbytes < 0)
    bspi_fail("the %s is negative (%td). Check how it was computed; an int may have overflowed.",
              what, (ptrdiff_t)nbytes);
  bspi_fail("the %s is absurd (%zu bytes). Check how it was computed.", what, nbytes);
}

void bspi_fail_null(const char *what) {
  bspi_fail("the %s is NULL. Pass the address of a variable or of allocated memory.", what);
}

void bspi_fail_count(const char *what, size_t value) {
  bspi_fail("the %s, %zu, does not fit in an int. Receive it in a size_t.", what, value);
}

void bspi_check_area(const void *area, size_t nbytes) {
  check_size("size", nbytes);
  if (!area && nbytes)
    bspi_fail("NULL is registered with %zu bytes. Did an allocation fail? A process with no part "
              "in an area registers NULL with size 0.",
              nbytes);
  if ((uintptr_t)area == UINTPTR_MAX) bspi_fail("the address is MAP_FAILED. Did mmap fail?");
}

static const change *newest_change(const change *changes, size_t count, const void *address) {
  const change *newest = NULL;
  for (size_t i = 0; i < count; i++)
    if (changes[i].address == address && (!newest || changes[i].serial >= newest->serial))
      newest = &changes[i];
  return newest;
}

static const change *earlier_pop(const registry *areas, const void *address) {
  for (size_t i = 0; i < areas->pops.count && address; i++)
    if (areas->pops.changes[i].address == address && areas->pops.changes[i].slot)
      return &areas->pops.changes[i];
  return newest_change(areas->popped, smaller(areas->popped_count, REMEMBERED_POPS), address);
}

static slot_number enclosing_slot(const registry *areas, const void *address) {
  for (slot_number slot = 1; slot < areas->slot_count; slot++)
    if (areas->entries[slot].live &&
        (uintptr_t)address - (uintptr_t)areas->bases[slot] < areas->entries[slot].size)
      return slot;
  return 0;
}

diagnosis bspi_diagnose_address(const void *address) {
  const registry *areas = &bspi_ctx.areas;
  const change *push = newest_change(areas->pushes.changes, areas->pushes.count, address);
  const change *pop = earlier_pop(areas, address);
  slot_number slot = enclosing_slot(areas, address);
  diagnosis found = {". Register it with bsp_push_reg on every process, then call bsp_sync."};
  if (push && !push->slot)
    snprintf(found.text, sizeof found.text,
             " yet: it was pushed in this superstep, at %s. Call bsp_sync after bsp_push_reg.",
             bspi_line(push->site).text);
  else if (slot)
    snprintf(found.text, sizeof found.text,
             ", but lies %td bytes inside the area registered at %s. Pass the start of the area; "
             "a put or get takes the distance as its offset.",
             (const char *)address - areas->bases[slot], line_of(areas->entries[slot].site).text);
  else if (pop)
    snprintf(found.text, sizeof found.text,
             " any more: it was popped at %s. Pop an area once, after its last use.",
             bspi_line(pop->site).text);
  else if (bspi_is_registered_outside(address))
    snprintf(found.text, sizeof found.text,
             " here, but only outside this group. Register it again after bspx_split.");
  return found;
}

void bspi_fail_transfer(int pid, const void *area, size_t offset, size_t nbytes) {
  slot_number slot = slot_in(map_find(&bspi_ctx.areas.map, area));
  if (!slot) bspi_fail("address %p is not registered%s", area, bspi_diagnose_address(area).text);
  const registration *entry = &bspi_ctx.areas.entries[slot];
  bspi_fail("bytes %zu..%zu lie outside the %zu bytes that process %d registered at %s. Offsets "
            "and sizes count bytes.",
            offset, offset + nbytes - 1, size_on(entry, pid), pid,
            line_of(entry->sites ? entry->sites[pid] : entry->site).text);
}

size_t bspi_load_count(const char *what, const void *count, int type) {
  check_pointer(what, count);
  size_t value;
  if (type == BSPX_COUNT_64)
    memcpy(&value, count, sizeof value);
  else if (type == BSPX_COUNT_UNSIGNED)
    value = *(const unsigned *)count;
  else
    value = (size_t)(ptrdiff_t) * (const int *)count;
  check_size(what, value);
  return value;
}
