#include "bsp/collectives/state.h"

#include "support/memory.h"

/* About what an envelope holds. */
enum { ENVELOPE_BYTES = 576 };

void bspi_copy_source(collective *op) {
  char *copy = scratch(&op->source_copy, op->source_bytes);
  if (copy == op->source || !op->source_bytes) return;
  memcpy(copy, op->source, op->source_bytes);
  for (offer *made = op->offers; made < op->offers + op->offer_count; made++)
    if (overlaps(made->bytes, made->nbytes, op->source, op->source_bytes))
      made->bytes = copy + (made->bytes - op->source);
  op->source = copy;
}

static bool holds_source(const registry *areas, slot_number slot, const collective *op) {
  return overlaps(areas->bases[slot], areas->entries[slot].size, op->source, op->source_bytes);
}

bool bspi_is_source_at_risk(const collective *op) {
  const registry *areas = &bspi_ctx.areas;
  /* Up to this size, copying is quicker than asking. */
  if (op->source_bytes <= 1024 + sizeof(registration) * areas->slot_count) return op->source_bytes;
  for (int i = 0; i < bspi_ctx.partner_count; i++)
    if (bspi_ctx.peers[bspi_ctx.partners[i]].wishes.base) return true;
  for (slot_number slot = 1; slot < areas->slot_count; slot++)
    if (areas->entries[slot].live && holds_source(areas, slot, op)) return true;
  /* These are no longer live, but take this superstep's puts. */
  for (size_t i = 0; i < areas->pops.count; i++)
    if (holds_source(areas, areas->pops.changes[i].slot, op)) return true;
  return false;
}

collective *bspi_open_collective(void) {
  size_t nprocs = (size_t)bspi_ctx.nprocs;
  collective *op = bspi_allocate(1, sizeof *op);
  op->aside = bspi_ctx.side_lane;
  op->tables.arrivals = bspi_allocate(nprocs, sizeof(arrival));
  op->bounds = bspi_allocate(nprocs + 1, sizeof *op->bounds);
  op->hosts = bspi_find_layout(bspi_ctx.members);
  size_t here = (size_t)count_on(&op->hosts, op->hosts.host_of[bspi_ctx.pid]);
  op->envelope_share = ENVELOPE_BYTES / larger(here - 1, 1);
  op->round_bytes =
      bspi_exchanges_are_quick(bspi_ctx.members) ? QUICK_ROUND_BYTES : SLOW_ROUND_BYTES;
  return bspi_ctx.collective = op;
}

void bspi_close_collective(collective *op) {
  if (!op) return;
  bspi_close_layout(&op->hosts);
  free(op->tables.arrivals);
  free(op->bounds);
  free(op->offers);
  free(op->pieces);
  free(op);
}
