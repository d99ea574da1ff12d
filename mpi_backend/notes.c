/* Notes lie on the host's board. Without one, each member is alone. */
#include "mpi_backend/team.h"

bool bspi_ask_for_notes(team *members) {
  board *shared = members->here.board;
  return !shared || !atomic_exchange_explicit(&shared->notes_wanted, true, memory_order_relaxed);
}

bool bspi_notes_are_wanted(const team *members) {
  board *shared = members->here.board;
  return shared && atomic_load_explicit(&shared->notes_wanted, memory_order_relaxed);
}

void bspi_write_note(team *members, const char *text) {
  if (!members->here.board) return;
  notice *own = &members->here.board->notices[members->here.seat];
  snprintf(own->note, sizeof own->note, "%s", text);
  atomic_store_explicit(&own->has_note, true, memory_order_release);
}

const char *bspi_read_note(const team *members, int rank) {
  int seat = bspi_seat_of(&members->here, rank);
  if (!members->here.board || seat < 0) return NULL;
  const notice *theirs = &members->here.board->notices[seat];
  return atomic_load_explicit(&theirs->has_note, memory_order_acquire) ? theirs->note : "";
}
