/* No MPI tells its eager limit, but only an eager send completes before its receive is posted. Each
 * member tries that on its link to the next. A wrong answer would cost only time. */
#include "mpi_backend/message_sizes.h"

#include "mpi_backend/ranks.h"
#include "support/clock.h"
#include "support/memory.h"

#include <stdlib.h>

enum { PROBES = 4, SMALLEST_PAYLOAD = 4 << 10, TIMED_SENDS = 4 };

/* Merging takes four more copies at some 32 bytes a nanosecond, and saves a send and a receive. */
enum { MERGED_BYTES_A_NANOSECOND = 16 };

typedef struct {
  const team *members;
  int previous, next; /* MPI_PROC_NULL if shared memory joins us */
} ring_place;

static int probe_bytes(int probe) { return (SMALLEST_PAYLOAD << probe) + WRAPPING_BYTES; }

static int remote_rank(const team *members, int steps) {
  int rank = (members->rank + members->size + steps) % members->size;
  bool is_near =
      bspi_neighbourhood_of(members, rank) == bspi_neighbourhood_of(members, members->rank);
  return is_near ? MPI_PROC_NULL : rank;
}

/* Waits until `next` has seen all that we sent before. Returns the time that sending took. */
static uint64_t flush_link(const ring_place *own) {
  MPI_Request requests[2];
  uint64_t start = now();
  MPI_Issend(NULL, 0, MPI_BYTE, own->next, FLUSH_TAG, own->members->comm, &requests[0]);
  uint64_t time = now() - start;
  MPI_Irecv(NULL, 0, MPI_BYTE, own->previous, FLUSH_TAG, own->members->comm, &requests[1]);
  bspi_await_requests(requests, 2, own->members->waiting.spins);
  return own->next == MPI_PROC_NULL ? INT64_MAX / MERGED_BYTES_A_NANOSECOND : time;
}

static int64_t largest_complete(const MPI_Request *sends) {
  int count = 0;
  for (int done = true; count < PROBES && done; count += done)
    MPI_Request_get_status(sends[count], &done, MPI_STATUS_IGNORE);
  return count ? probe_bytes(count - 1) : 0;
}

message_sizes bspi_find_message_sizes(const team *members) {
  ring_place own = {members, remote_rank(members, -1), remote_rank(members, 1)};
  size_t room = (size_t)probe_bytes(PROBES - 1);
  char *sent = bspi_allocate(2, room), *received = sent + room;
  MPI_Request sends[PROBES], request;
  for (int probe = 0; probe < PROBES; probe++)
    MPI_Isend(sent, probe_bytes(probe), MPI_BYTE, own.next, PROBE_TAG, members->comm,
              &sends[probe]);
  uint64_t send_time = UINT64_MAX;
  for (int i = 0; i < TIMED_SENDS; i++) send_time = smaller(send_time, flush_link(&own));

  /* This is also the barrier that holds the receives back. */
  int64_t found[] = {largest_complete(sends), (int64_t)send_time * MERGED_BYTES_A_NANOSECOND};
  MPI_Iallreduce(MPI_IN_PLACE, found, 2, MPI_INT64_T, MPI_MIN, members->comm, &request);
  bspi_await_requests(&request, 1, members->waiting.spins);

  for (int probe = 0; probe < PROBES; probe++) {
    MPI_Irecv(received, probe_bytes(probe), MPI_BYTE, own.previous, PROBE_TAG, members->comm,
              &request);
    bspi_await_requests(&request, 1, members->waiting.spins);
  }
  bspi_await_requests(sends, PROBES, members->waiting.spins);
  free(sent);
  size_t eager = (size_t)found[0];
  return (message_sizes){eager, larger((size_t)probe_bytes(0), smaller(eager, (size_t)found[1]))};
}
