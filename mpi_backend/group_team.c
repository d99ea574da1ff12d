/* Making a team of some of another team's members. What they may do is known already. */
#include "mpi_backend/channel.h"
#include "mpi_backend/ranks.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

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

/* The first member on each host gives a block. */
static char *find_board(const host *here, team *parent, const int *ranks) {
  lane *route = &parent->lanes[SIDE_LANE];
  size_t size = bspi_board_bytes(here);
  const block *own = here->seat == 0 ? bspi_block_for_group(parent->memory, size) : NULL;
  for (int seat = 1; own && seat < here->count; seat++) {
    int destination = ranks[here->neighbours[seat].rank];
    *(size_t *)bspi_table(route, destination, 0, sizeof own->number).base = own->number;
    bspi_post(route, destination, sizeof own->number);
  }
  const delivery *told = bspi_exchange(route, (vote){0});
  return own ? own->base
             : view_block(parent->memory, parent->views, *(size_t *)told->arrivals[0].data, size);
}

/* The block has been in use. Each member clears what it will look at, before any may write. */
static void clear_board(const host *here, team *parent) {
  if (here->seat == 0) memset(here->board, 0, sizeof(board));
  memset(&here->board->notices[here->seat], 0, sizeof(notice));
  for (lane_name name = 0; name < LANE_COUNT; name++)
    for (int sender = 0; sender < here->count; sender++)
      for (unsigned turn = 0; turn < 2; turn++)
        memset(envelope_at(here, name, sender, here->seat, turn), 0, sizeof(envelope));
  bspi_exchange(&parent->lanes[SIDE_LANE], (vote){0});
}

team *bspi_team_within(team *parent, const int *ranks, int size) {
  team *members = bspi_allocate(1, sizeof *members);
  *members = (team){.size = size,
                    .is_group = true,
                    .uses_channel = parent->uses_channel || (size == 1 && parent->here.board),
                    .can_peek = parent->can_peek,
                    .crowded = parent->crowded,
                    .forked = parent->forked,
                    .messages = parent->messages,
                    .memory = parent->memory,
                    .views = parent->views,
                    .comm = MPI_COMM_NULL};
  locate_members(members, parent, ranks);
  find_neighbours(members, parent, ranks);
  if (parent->here.board) {
    bspi_place_board(&members->here, find_board(&members->here, parent, ranks));
    clear_board(&members->here, parent);
  }
  members->outer_first_superstep = bspi_lend_pool_to_group(members->memory);
  bspi_lend_views_to_group(members->memory, members->views);
  /* MPI has few communicators and makes them slowly, so a group on one host does without. */
  members->owns_comm = !members->uses_channel || members->host_count > 1;
  if (members->owns_comm) members->comm = bspi_communicator_within(parent->comm, ranks, size);
  bspi_open_team(members);
  return members;
}
