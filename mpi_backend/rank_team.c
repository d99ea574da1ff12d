/* Making a team of MPI ranks: who shares a host, and what they may do there. */
#include "mpi_backend/cores.h"
#include "mpi_backend/ranks.h"
#include "support/fail.h"
#include "support/memory.h"
#include "support/settings.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* What each member tells all others. */
typedef struct {
  int host;
  pid_t os_pid;
  int file; /* a host file, in case this member is the first on its host */
  ino_t inode;
  const void *address; /* of this card in its writer's memory */
  core_share cores;
} card;

enum { CANNOT_SHARE = 1, CANNOT_PEEK = 2, CROWDED = 4 };

static card *gather_cards(const team *members, card *mine) {
  struct stat about;
  mine->os_pid = getpid();
  mine->file = bspi_create_host_file();
  mine->inode = fstat(mine->file, &about) ? 0 : about.st_ino;
  mine->address = mine;
  mine->cores = bspi_core_share();

  card *cards = bspi_allocate((size_t)members->size, sizeof *cards);
  MPI_Request requests[2];
  MPI_Ibcast(&bspi_settings, sizeof bspi_settings, MPI_BYTE, 0, members->comm, &requests[0]);
  MPI_Iallgather(mine, sizeof *mine, MPI_BYTE, cards, sizeof *mine, MPI_BYTE, members->comm,
                 &requests[1]);
  bspi_await_requests(requests, 2, 0);
  return cards;
}

static void locate_members(team *members, const card *cards) {
  location *locations = members->locations = bspi_allocate((size_t)members->size, sizeof(location));
  int *seats_taken = bspi_allocate((size_t)members->size, sizeof(int)), hosts_met = 0;
  for (int rank = 0; rank < members->size; rank++) {
    int number = cards[rank].host == rank ? hosts_met++ : locations[cards[rank].host].host;
    locations[rank] = (location){number, seats_taken[number]++};
  }
  free(seats_taken);
}

static void find_neighbours(team *members, const card *cards) {
  host *here = &members->here;
  size_t capacity = 0;
  for (int rank = 0; rank < members->size; rank++) {
    members->host_count += cards[rank].host == rank;
    if (cards[rank].host != cards[members->rank].host) continue;
    if (rank == members->rank) here->seat = here->count;
    here->neighbours =
        bspi_extend(here->neighbours, &capacity, (size_t)here->count + 1, sizeof(neighbour));
    here->neighbours[here->count++] = (neighbour){rank, cards[rank].os_pid};
  }
}

static bool share_memory(host *here, const card *cards) {
  int own_file = cards[here->neighbours[here->seat].rank].file;
  if (here->seat == 0) {
    here->file = own_file;
  } else {
    if (own_file >= 0) close(own_file);
    const card *first = &cards[here->neighbours[0].rank];
    here->file = bspi_open_host_file(first->os_pid, first->file, first->inode);
  }
  /* ulimit -f would bound the traffic, which through MPI it does not. */
  return here->file >= 0 && bspi_map_host(here) && !is_packed(here);
}

static bool can_read_neighbours(const host *here, const card *cards) {
  for (int seat = 0; seat < here->count; seat++) {
    const card *theirs = &cards[here->neighbours[seat].rank];
    card seen;
    if (!bspi_read_process(theirs->os_pid, theirs->address, &seen, sizeof seen) ||
        seen.inode != theirs->inode)
      return false;
  }
  return true;
}

/* By machine and not by host, since several hosts may be made on one machine. */
static bool is_crowded(const team *members, const card *cards) {
  core_census census = {0};
  for (int rank = 0; rank < members->size; rank++)
    if (cards[rank].cores.machine == cards[members->rank].cores.machine)
      bspi_count_share(&census, cards[rank].cores);
  return census.processes > census.cores || members->here.count > bspi_quota_cores();
}

static team *team_of(MPI_Comm comm, bool owns_comm, int lowest_rank_on_host) {
  team *members = bspi_allocate(1, sizeof *members);
  members->comm = comm;
  members->owns_comm = owns_comm;
  MPI_Comm_rank(comm, &members->rank);
  MPI_Comm_size(comm, &members->size);

  card *mine = bspi_allocate(1, sizeof *mine);
  mine->host = lowest_rank_on_host;
  card *cards = gather_cards(members, mine);
  find_neighbours(members, cards);
  locate_members(members, cards);
  int troubles = (share_memory(&members->here, cards) ? 0 : CANNOT_SHARE) |
                 (can_read_neighbours(&members->here, cards) ? 0 : CANNOT_PEEK) |
                 (is_crowded(members, cards) ? CROWDED : 0);
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, &troubles, 1, MPI_INT, MPI_BOR, comm, &request);
  bspi_await_requests(&request, 1, 0);
  free(cards);
  free(mine);

  if (troubles & CANNOT_SHARE) bspi_close_host(&members->here);
  members->uses_channel = !(troubles & CANNOT_SHARE) &&
                          bspi_settings.transport != TRANSPORT_ALLTOALL &&
                          bspi_settings.transport != TRANSPORT_SPARSE;
  members->can_peek = !(troubles & (CANNOT_SHARE | CANNOT_PEEK));
  members->crowded = troubles & CROWDED;
  bspi_open_team(members);
  return members;
}

team *bspi_team_of_first_ranks(int size) {
  MPI_Comm all = bspi_job_communicator();
  if (size == bspi_world().size) return team_of(all, false, bspi_job_host());
  int *ranks = bspi_allocate((size_t)size, sizeof *ranks);
  for (int rank = 0; rank < size; rank++) ranks[rank] = rank;
  MPI_Comm comm = bspi_communicator_within(all, ranks, size);
  free(ranks);
  return team_of(comm, true, bspi_job_host());
}

team *bspi_team_of_communicator(int handle) {
  MPI_Comm theirs = MPI_Comm_f2c(handle);
  int is_inter = 0;
  if (theirs != MPI_COMM_NULL) MPI_Comm_test_inter(theirs, &is_inter);
  if (theirs == MPI_COMM_NULL || is_inter)
    bspi_fail("the communicator is %s. Pass an intracommunicator that this process belongs to.",
              is_inter ? "an intercommunicator" : "MPI_COMM_NULL");
  MPI_Comm comm = bspi_duplicate(theirs);
  return team_of(comm, true, bspi_survey_communicator(comm));
}
