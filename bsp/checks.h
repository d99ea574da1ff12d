/* Argument checks. Each ends the job with a message if it fails. */
#ifndef BSP_CHECKS_H
#define BSP_CHECKS_H

#include "bsp/context.h"

#include <bsp.h>

#define MAX_TAG_BYTES ((size_t)1 << 30)

/* Beyond any address space. A negative int that was passed as a size is among these. */
static inline bool is_absurd(size_t nbytes) { return nbytes >> 56; }

_Noreturn void bspi_fail_outside_section(void);
_Noreturn void bspi_fail_pid(int pid);
_Noreturn void bspi_fail_size(const char *what, size_t nbytes);
_Noreturn void bspi_fail_null(const char *what);
_Noreturn void bspi_fail_transfer(int pid, const void *area, size_t offset, size_t nbytes);
_Noreturn void bspi_fail_count(const char *what, size_t value);
void bspi_check_area(const void *area, size_t nbytes);

/* Completes "... is not registered" with what probably went wrong. */
typedef struct {
  char text[400];
} diagnosis;
diagnosis bspi_diagnose_address(const void *address);

static inline void enter_section_call(const char *name, call_site site) {
  enter_call(name, site);
  if (UNLIKELY(!in_section())) bspi_fail_outside_section();
}

static inline void check_pid(int pid) {
  if ((unsigned)pid >= (unsigned)bspi_ctx.nprocs) bspi_fail_pid(pid);
}

static inline void check_size(const char *what, size_t nbytes) {
  if (is_absurd(nbytes)) bspi_fail_size(what, nbytes);
}

static inline void check_pointer(const char *what, const void *pointer) {
  if (!pointer) bspi_fail_null(what);
}

/* All checks of a put or get. Returns the area's slot, or 0 if there is nothing to move. */
static inline slot_number check_transfer(int pid, const void *area, size_t offset, size_t nbytes,
                                         const char *local_name, const void *local) {
  check_pid(pid);
  check_size("size", nbytes);
  check_size("offset", offset);
  if (!nbytes) return 0;
  check_pointer(local_name, local);
  slot_number slot = slot_in(map_find(&bspi_ctx.areas.map, area));
  if (!slot || offset + nbytes > size_on(&bspi_ctx.areas.entries[slot], pid))
    bspi_fail_transfer(pid, area, offset, nbytes);
  return slot;
}

/* The same checks for the fast paths, whose `pid` is valid and whose `nbytes` is from 1 to
 * MAX_SHORT_SIZE. Returns 0 if the transfer is wrong or does not suit a short record. */
ALWAYS_INLINE short_place locate(int pid, const void *area, size_t offset, size_t nbytes,
                                 const void *local) {
  if (UNLIKELY(offset > MAX_SHORT_OFFSET || !local)) return 0;
  const map_entry *entry = map_find(&bspi_ctx.areas.map, area);
  if (UNLIKELY(offset + nbytes > entry->least_size) &&
      (!entry->sizes || offset + nbytes > entry->sizes[(unsigned)pid]))
    return 0;
  if (!(entry->start | offset)) __builtin_unreachable();
  return entry->start | offset;
}

/* The user's integer that a call reads or writes; `type` is one of BSPX_COUNT_*. */
size_t bspi_load_count(const char *what, const void *count, int type);

static inline void store_count(const char *what, void *count, int type, size_t value) {
  if (type == BSPX_COUNT_64) {
    memcpy(count, &value, sizeof value);
    return;
  }
  if (UNLIKELY(value > (type == BSPX_COUNT_UNSIGNED ? UINT32_MAX - 1 : INT32_MAX)) &&
      value != SIZE_MAX)
    bspi_fail_count(what, value);
  *(unsigned *)count = (unsigned)value;
}

#endif
