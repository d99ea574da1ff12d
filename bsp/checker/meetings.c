/* Findings about messages, and about where the processes meet. */
#include "bsp/checker/state.h"

static void note_unread(checker *self, origin sender, size_t count) {
  topic about = {UNREAD, bspi_code_place(bspi_call.site), sender.site};
  if (bspi_is_news(about))
    bspi_add_finding(self, about, bspi_call.name, bspi_ctx.pid,
                     "%zu message%s that process %d sent at %s %s never read. Read the queue with "
                     "bsp_move in the superstep after the send; the next sync empties it.",
                     count, count == 1 ? "" : "s", sender.pid, line_of(sender.site).text,
                     count == 1 ? "was" : "were");
}

static void note_short_move(checker *self, origin sender, const short_move *move) {
  topic about = {CUT_SHORT, move->site, sender.site};
  if (bspi_is_news(about))
    bspi_add_finding(self, about, "bsp_move", bspi_ctx.pid,
                     "it takes only %zu of the %zu bytes that process %d sent at %s, and the rest "
                     "is lost. bsp_get_tag tells a message's size.",
                     move->taken, move->size, sender.pid, line_of(sender.site).text);
}

/* A message is known by how many were left when it came first, so this goes from the queue's end.
 */
void bspi_find_lost_messages(checker *self) {
  size_t behind = 0, moves = self->short_moves.count;
  for (int pid = bspi_ctx.nprocs - 1; pid >= 0; pid--) {
    const run_list *runs = &self->accounts[pid].heard[QUEUED];
    for (size_t i = runs->count; i-- > 0;) {
      call_run sent = runs->items[i];
      if (behind < self->unread)
        note_unread(self, sent.from, smaller(sent.extent, self->unread - behind));
      behind += sent.extent;
      while (moves && self->short_moves.items[moves - 1].messages_left <= behind)
        note_short_move(self, sent.from, &self->short_moves.items[--moves]);
    }
  }
}

void bspi_find_different_syncs(checker *self) {
  topic about = {DIFFERENT_SYNCS, self->accounts[bspi_ctx.pid].sync_site,
                 self->accounts[0].sync_site};
  if (about.site == about.other_site || !bspi_is_news(about)) return;
  if (bspi_lines_differ(bspi_code_address(about.site), bspi_code_address(about.other_site)))
    bspi_add_finding(
        self, about, bspi_call.name, bspi_ctx.pid,
        "it meets process 0 at another line, %s. Unless that is meant, one of them has "
        "skipped a bsp_sync.",
        line_of(about.other_site).text);
}
