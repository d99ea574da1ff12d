/* Making a team of some of another team's members. What they may do is known already. */
#include "mpi_backend/ranks.h"
#include "support/fail.h"
#include "support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  int file;
  ino_t inode;
} file_name;

static void locate_members(team *members, const team *parent, const int *ranks) {
  /* By the parent's number for a host: where our next member there sits. */
  location *next = bspi_allocate((size_t)parent->host_count, sizeof *next);
  members->locations = bspi_allocate((size_t)members->size, sizeof(location));
  for (int rank = 0; rank < members->size; rank++) {
    location *place = &next[parent->locations ? parent->locations[ranks[rank]].host : 0];
    if (!place->seat) place->host = members->host_count++;
    members->locations[rank] = (location){place->host, place->seat++};
  }
  free(next);
}

static void find_neighbours(team *members, const team *parent, const int *ranks) {
  host *here = &members->here;
  here->neighbours = bspi_allocate((size_t)parent->here.count, sizeof(neighbour));
  for (int rank = 0; rank < members->size; rank++) {
    int outer_seat = bspi_seat_of(&parent->here, ranks[rank]);
    if (outer_seat < 0) continue;
    if (ranks[rank] == parent->rank) members->rank = rank, here->seat = here->count;
    here->neighbours[here->count++] = (neighbour){rank, parent->here.neighbours[outer_seat].os_pid};
  }
}

static _Noreturn void fail_to_share(const host *here) {
  bspi_fail(
      "cannot share memory between the group's %d processes on this host: %s. Each level of "
      "groups takes one open file; check ulimit -n and -v, that /proc is mounted, and that the "
      "processes are dumpable (not setuid).",
      here->count, strerror(errno));
}

/* The first member on each host makes the file, and holds it until the team's last exchange. */
static void share_memory(host *here, team *parent, const int *ranks) {
  lane *route = &parent->lanes[SIDE_LANE];
  if (here->seat == 0) {
    struct stat about;
    here->file = bspi_create_host_file();
    if (here->file < 0 || fstat(here->file, &about)) fail_to_share(here);
    for (int seat = 1; seat < here->count; seat++) {
      int destination = ranks[here->neighbours[seat].rank];
      *(file_name *)bspi_table(route, destination, 0, sizeof(file_name)).base =
          (file_name){here->file, about.st_ino};
      bspi_post(route, destination, sizeof(file_name));
    }
  }
  const delivery *told = bspi_exchange(route, (vote){0});
  if (here->seat != 0) {
    const file_name *name = (const file_name *)told->arrivals[0].data;
    here->file = bspi_open_host_file(here->neighbours[0].os_pid, name->file, name->inode);
  }
  if (here->file < 0 || !bspi_map_host(here)) fail_to_share(here);
}

team *bspi_team_within(team *parent, const int *ranks, int size) {
  team *members = bspi_allocate(1, sizeof *members);
  *members = (team){.size = size,
                    .here.file = -1,
                    .is_group = true,
                    .uses_channel = parent->uses_channel || (size == 1 && parent->here.board),
                    .can_peek = parent->can_peek,
                    .crowded = parent->crowded,
                    .forked = parent->forked,
                    .messages = parent->messages,
                    .comm = MPI_COMM_NULL};
  locate_members(members, parent, ranks);
  find_neighbours(members, parent, ranks);
  if (parent->here.board) share_memory(&members->here, parent, ranks);
  /* MPI has few communicators and makes them slowly, so a group on one host does without. */
  members->owns_comm = !members->uses_channel || members->host_count > 1;
  if (members->owns_comm) members->comm = bspi_communicator_within(parent->comm, ranks, size);
  bspi_open_team(members);
  return members;
}
