/* An owner learns only at the sync which of its bytes an hp call uses. To tell whether it has
 * changed them, it copies its areas when a superstep begins, as often as that is cheap. */
#include "bsp/checker/state.h"
#include "support/clock.h"

#include <sys/uio.h>
#include <unistd.h>

enum { LARGEST_SNAPSHOT = 16 << 20 };

/* A copy is paid for with about ten times its own duration, which may be saved up. */
#define PRICE_OF_AREA (10 * MICROSECOND)
#define PRICE_OF_BYTE UINT64_C(1)
#define MOST_SAVED (5 * MILLISECOND)

/* By the kernel, because programs free areas that they have not popped. */
static bool copy_area(snapshot *copy, char *area, size_t size) {
  if (copy->size != size) copy->bytes = bspi_reallocate(copy->bytes, size, 1);
  copy->size = size;
  return process_vm_readv(getpid(), &(struct iovec){copy->bytes, size}, 1,
                          &(struct iovec){area, size}, 1, 0) == (ssize_t)size;
}

void bspi_take_snapshots(checker *self) {
  uint64_t time = now();
  /* Other calls that end a superstep go on to write their results. */
  if (self->snapshots_paid_until > time || strcmp(bspi_call.name, "bsp_sync") != 0) return;
  if (self->snapshots_paid_until + MOST_SAVED < time)
    self->snapshots_paid_until = time - MOST_SAVED;

  const registry *areas = &bspi_ctx.areas;
  self->snapshots =
      bspi_extend(self->snapshots, &self->snapshot_capacity, areas->slot_count, sizeof(snapshot));
  for (size_t slot = 1; slot < areas->slot_count; slot++) {
    size_t size = areas->entries[slot].size;
    self->snapshots_paid_until += PRICE_OF_AREA;
    if (!areas->entries[slot].live || !size || size > LARGEST_SNAPSHOT) continue;
    self->snapshots_paid_until += size * PRICE_OF_BYTE;
    if (copy_area(&self->snapshots[slot], areas->bases[slot], size))
      self->snapshots[slot].superstep = bspi_ctx.superstep + 1;
    if (self->snapshots_paid_until > time + MOST_SAVED) break;
  }
}

const char *bspi_former_bytes(const checker *self, const memory_use *far_end) {
  if (far_end->slot >= self->snapshot_capacity) return NULL;
  const snapshot *copy = &self->snapshots[far_end->slot];
  if (copy->superstep != bspi_ctx.superstep) return NULL;
  return copy->bytes + (far_end->at - bspi_ctx.areas.bases[far_end->slot]);
}
