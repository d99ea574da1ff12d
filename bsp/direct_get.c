#include "bsp/checks.h"
#include "support/fail.h"

void bsp_direct_get(bsp_pid_t pid, const void *area, size_t offset, void *dst, size_t nbytes) {
  enter_section_call("bsp_direct_get", CALLER);
  slot_number slot = check_transfer(pid, area, offset, nbytes, "destination", dst);
  if (!slot) return;
  team *members = bspi_ctx.members;
  const char *base = bspi_ctx.areas.bases[slot];
  if (pid != bspi_ctx.pid) {
    if (!bspi_can_peek(members, pid))
      bspi_fail("the memory of process %d is out of reach: it is on another host, or the system "
                "forbids reading it. Use bsp_get and bsp_sync.",
                pid);
    char *const *bases = bspi_await_published(members, pid, bspi_ctx.superstep);
    bspi_peek(members, pid, bases + slot, &base, sizeof base);
  }
  bspi_peek(members, pid, base + offset, dst, nbytes);
}
