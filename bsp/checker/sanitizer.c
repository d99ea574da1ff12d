/* AddressSanitizer checks only the code that was compiled with it, and cannot see a copy that MPI
 * makes. So where a program has it and this library has not, we ask it about each transfer. */
#include "bsp/checker/state.h"
#include "bsp/output.h"
#include "bsp/report.h"

#include <stdio.h>
#include <stdlib.h>

extern void *first_poisoned(void *start, size_t size) __asm__("__asan_region_is_poisoned")
    __attribute__((weak));
extern void describe_address(void *address) __asm__("__asan_describe_address")
    __attribute__((weak));

#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT(bugprone-reserved-identifier): as Clang spells it */
#endif

bool bspi_sanitizer_needs_help(void) {
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
  return false;
#else
  return first_poisoned;
#endif
}

void bspi_require_allocated(const memory_use *made) {
  void *bad = made->size ? first_poisoned(made->at, made->size) : NULL;
  if (!bad) return;
  bspi_flush_output();
  if (!bspi_job_claim_report()) bspi_await_abort();
  char area[260] = "";
  if (made->slot)
    snprintf(area, sizeof area, ", in the area registered at %s",
             line_of(bspi_ctx.areas.entries[made->slot].site).text);
  char what[600];
  snprintf(what, sizeof what,
           "it %s memory that is freed or out of bounds: address %p on process %d%s. "
           "AddressSanitizer says:",
           made->writes ? "writes" : "reads", bad, bspi_ctx.pid, area);
  bspi_write_report(bspi_compose_report(line_of(made->from.site).text, "",
                                        bspi_name_of(made->from.kind), made->from.pid, what)
                        .text);
  describe_address(bad);
  bspi_job_abort(EXIT_FAILURE);
}
