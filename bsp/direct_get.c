#include "bsp/checks.h"
#include "support/fail.h"
#include "support/memory.h"

/* Reading where an owner has an area costs a system call, as reading the data does. */
struct remote_area {
  uint64_t superstep;
  slot_number slot;
  const char *base;
};

static const char *base_on(int pid, slot_number slot) {
  if (pid == bspi_ctx.pid) return bspi_ctx.areas.bases[slot];
  if (!bspi_ctx.last_peeked)
    bspi_ctx.last_peeked = bspi_allocate((size_t)bspi_ctx.nprocs, sizeof(struct remote_area));
  struct remote_area *known = &bspi_ctx.last_peeked[pid];
  if (known->slot == slot && known->superstep == bspi_ctx.superstep) return known->base;

  team *members = bspi_ctx.members;
  if (!bspi_can_peek(members, pid))
    bspi_fail("the memory of process %d is out of reach: it is on another host, or the system "
              "forbids reading it. Use bsp_get and bsp_sync.",
              pid);
  char *const *bases = bspi_await_published(members, pid, bspi_ctx.superstep);
  *known = (struct remote_area){bspi_ctx.superstep, slot, NULL};
  bspi_peek(members, pid, bases + slot, (void *)&known->base, sizeof known->base);
  return known->base;
}

void bsp_direct_get(bsp_pid_t pid, const void *area, size_t offset, void *dst, size_t nbytes) {
  enter_section_call("bsp_direct_get", CALLER);
  slot_number slot = check_transfer(pid, area, offset, nbytes, "destination", dst);
  if (slot) bspi_peek(bspi_ctx.members, pid, base_on(pid, slot) + offset, dst, nbytes);
}
