/* What is checked at which stage of a sync. */
#include "bsp/checker/state.h"
#include "bsp/queue.h"
#include "support/settings.h"

#include <stdlib.h>

/* In the vote on the main lane, and in the checker's own. */
enum { LOOK_CLOSER = 1 << 8 };

checker *bspi_open_checker(void) {
  bool sanitizes = bspi_sanitizer_needs_help();
  if (!bspi_settings.check && !sanitizes) return NULL;
  checker *self = bspi_allocate(1, sizeof *self);
  self->finds = bspi_settings.check;
  self->sanitizes = sanitizes;
  self->accounts = bspi_allocate((size_t)bspi_ctx.nprocs, sizeof(account));
  return self;
}

void bspi_close_checker(void) {
  checker *self = bspi_ctx.checker;
  bspi_forget_superstep(self);
  for (account *with = self->accounts; with < self->accounts + bspi_ctx.nprocs; with++) {
    for (stream kind = 0; kind < STREAM_COUNT; kind++) {
      free(with->made[kind].items);
      free(with->heard[kind].items);
    }
    free(with->get_targets.items);
  }
  for (size_t slot = 0; slot < self->snapshot_capacity; slot++) free(self->snapshots[slot].bytes);
  free(self->snapshots);
  free(self->accounts);
  free(self->unbuffered_ends.items);
  free(self->accesses.items);
  free(self->copies.items);
  free(self->short_moves.items);
  free(self->findings.items);
  free(self);
}

static void require_all_allocated(const use_list *accesses) {
  for (size_t i = 0; i < accesses->count; i++) bspi_require_allocated(&accesses->items[i]);
}

uint16_t bspi_check_departure(void) {
  checker *self = bspi_ctx.checker;
  if (self->sanitizes) {
    require_all_allocated(&self->unbuffered_ends);
    bspi_list_get_results(self, NULL, NULL);
    require_all_allocated(&self->accesses);
    self->accesses.count = 0;
  }
  if (self->finds) {
    if (self->unbuffered_ends.count) bspi_find_changed_ends(self);
    self->unread = messages_left(&bspi_ctx.inbox);
  }
  return self->wants_logs || self->unread ? LOOK_CLOSER : 0;
}

void bspi_check_arrival(const delivery *tables) {
  checker *self = bspi_ctx.checker;
  if (!(tables->flags & LOOK_CLOSER)) return;
  bspi_share_logs(self);
  bspi_list_arrivals(self, tables);
  if (self->sanitizes) require_all_allocated(&self->accesses);
  if (!self->finds) return;
  bspi_find_changed_areas(self);
  bspi_find_lost_messages(self);
}

/* Two writes conflict only if one of them did not last, and that is quick to see. */
static void find_conflicts_and_print(checker *self, const delivery *tables, const delivery *replies,
                                     const char *own_reply) {
  bool suspects = bspi_some_write_was_undone(self, tables, replies, own_reply);
  if (suspects) bspi_list_get_results(self, replies, own_reply);
  vote mine = {bspi_code_place(bspi_call.site), suspects || self->findings.count ? LOOK_CLOSER : 0};
  if (!bspi_exchange(bspi_ctx.side_lane, mine)->flags) return;

  if (!self->has_logs) {
    bspi_share_logs(self);
    if (suspects) bspi_list_arrivals(self, tables);
  }
  if (suspects) bspi_find_conflicts(self);
  bspi_find_different_syncs(self);
  bspi_print_findings(self);
}

void bspi_check_writes(const delivery *tables, const delivery *replies, const char *own_reply) {
  checker *self = bspi_ctx.checker;
  if (self->finds) {
    find_conflicts_and_print(self, tables, replies, own_reply);
    bspi_take_snapshots(self);
  }
  bspi_forget_superstep(self);
}

void bspi_check_end(const delivery *met) {
  checker *self = bspi_ctx.checker;
  if (!self->finds || !(met->flags & LOOK_CLOSER)) return;
  bspi_share_logs(self);
  bspi_find_lost_messages(self);
  bspi_print_findings(self);
}
