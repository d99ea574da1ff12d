#include "mpi_backend/packing.h"

#include "support/clock.h"
#include "support/memory.h"

#include <string.h>

static size_t units_for(size_t size) { return round_up(size, UNIT_BYTES) / UNIT_BYTES; }

static void lock(const host *here) {
  while (atomic_exchange(&here->board->units_locked, true)) sleep_for(MICROSECOND);
}

static void unlock(const host *here) { here->board->units_locked = false; }

static bool are_free(const host *here, size_t first, size_t count) {
  return first + count <= here->unit_count && !memchr(here->units_taken + first, true, count);
}

static size_t first_fit(const host *here, size_t count) {
  for (size_t unit = units_for(here->mapped), run = 0; unit < here->unit_count; unit++) {
    run = here->units_taken[unit] ? 0 : run + 1;
    if (run == count) return unit + 1 - count;
  }
  return 0;
}

size_t bspi_take_units(const host *here, size_t first, size_t size, size_t wanted) {
  size_t held = units_for(size), count = units_for(wanted);
  lock(here);
  if (!held || !are_free(here, first + held, count - held)) first = first_fit(here, count);
  if (first) memset(here->units_taken + first, true, count);
  unlock(here);
  return first;
}

void bspi_return_units(const host *here, size_t first, size_t size) {
  lock(here);
  memset(here->units_taken + first, false, units_for(size));
  unlock(here);
}
