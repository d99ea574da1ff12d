/* Moving bytes between members' own memory: loans, and peeks. */
#include "mpi_backend/huge_pages.h"
#include "mpi_backend/team.h"
#include "support/fail.h"
#include "support/settings.h"

#include <errno.h>
#include <string.h>

/* Below these, a second copy is cheaper than the loan. */
enum {
  SMALLEST_OWN_LOAN = NEVER_LOANED_BYTES + 1,
  SMALLEST_HOST_LOAN = HUGE_PAGE_BYTES,
  SMALLEST_MPI_LOAN = 64 << 10
};

size_t bspi_smallest_loan(const team *members, int peer) {
  if (peer == members->rank) return SMALLEST_OWN_LOAN;
  if (is_on_channel(members, peer)) return members->can_peek ? SMALLEST_HOST_LOAN : SIZE_MAX;
  return bspi_settings.transport == TRANSPORT_ALLTOALL ? SIZE_MAX : SMALLEST_MPI_LOAN;
}

size_t bspi_smallest_lone_loan(const team *members, int peer) {
  size_t usual = bspi_smallest_loan(members, peer);
  if (!is_remote(members, peer) || usual == SIZE_MAX) return usual;
  return members->messages.merged - WRAPPING_BYTES + 1;
}

void bspi_lend(team *members, int borrower, const void *bytes, size_t nbytes) {
  if (is_remote(members, borrower)) {
    bspi_add_send(&members->loans.remote, borrower, bytes, nbytes);
  } else if (borrower != members->rank) {
    bspi_note_lent_memory(bytes, nbytes);
    members->loans.lent_here++;
  }
}

void bspi_borrow(team *members, int lender, const void *remote, void *local, size_t nbytes) {
  if (is_remote(members, lender)) {
    bspi_add_receive(&members->loans.remote, lender, local, nbytes);
    return;
  }
  bspi_peek(members, lender, remote, local, nbytes);
  if (lender == members->rank) return;
  board *shared = members->here.board;
  int seat = bspi_seat_of(&members->here, lender);
  /* Release: our reads come before the lender's next writes. */
  atomic_fetch_add_explicit(&shared->notices[seat].loans_returned, 1, memory_order_release);
  ring(&shared->bell, bell_bit(seat));
}

void bspi_settle_loans(team *members) {
  loan_book *loans = &members->loans;
  bspi_complete_batch(&loans->remote);
  if (!loans->lent_here) return;
  const notice *own = &members->here.board->notices[members->here.seat];
  for (patience waited = {0};
       atomic_load_explicit(&own->loans_returned, memory_order_acquire) != loans->lent_here;)
    be_patient(&members->waiting, &waited);
}

void bspi_publish(team *members, uint64_t superstep, const void *address) {
  if (!members->can_peek) return;
  notice *own = &members->here.board->notices[members->here.seat];
  /* Release, twice: a peeker sees what lies at the address, and all that the last sync wrote. */
  atomic_store_explicit(&own->published, address, memory_order_release);
  atomic_store_explicit(&own->superstep, superstep, memory_order_release);
}

bool bspi_can_peek(const team *members, int owner) {
  return members->can_peek && bspi_seat_of(&members->here, owner) >= 0;
}

const void *bspi_await_published(team *members, int owner, uint64_t superstep) {
  const notice *theirs = &members->here.board->notices[bspi_seat_of(&members->here, owner)];
  wait_style unrung = members->waiting;
  unrung.bell = NULL; /* ringing would slow every sync for the sake of a rare call */
  for (patience waited = {0};
       atomic_load_explicit(&theirs->superstep, memory_order_acquire) < superstep;)
    be_patient(&unrung, &waited);
  return atomic_load_explicit(&theirs->published, memory_order_acquire);
}

void bspi_peek(const team *members, int owner, const void *remote, void *local, size_t nbytes) {
  if (owner == members->rank) {
    memmove(local, remote, nbytes);
    return;
  }
  const host *here = &members->here;
  if (!bspi_read_process(here->neighbours[bspi_seat_of(here, owner)].os_pid, remote, local, nbytes))
    bspi_fail("cannot copy %zu bytes from %p on process %d to %p: %s. Both ends of an unbuffered "
              "transfer must stay allocated until it is done.",
              nbytes, remote, owner, local, strerror(errno));
}
