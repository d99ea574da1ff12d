/* The transports `sparse` and `twolevel`, whose stations are processes and hosts: see stations.h.
 *
 * Each link carries one message an exchange, with the vote and any parcels. A parcel is a small
 * table, or the notice of a large one, which goes straight to its destination in a batch. So an
 * empty pair costs nothing, and the barrier is the relay itself.
 *
 * Every receive names its sender, and MPI keeps a pair's messages of one tag in order. That is why
 * a fast member's next exchange cannot be taken for this one, with no count in the tags. */
#include "mpi_backend/ranks.h"
#include "mpi_backend/stations.h"
#include "support/memory.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_OPENING = 16 << 10, ALWAYS_RELAYED_BYTES = 384 };

typedef struct {
  uint64_t digest;
  uint64_t size : 48, flags : 16; /* the size includes this heading */
} heading;

/* Followed by the table, or by a notice: the table's size. Parcels are not aligned. */
typedef struct __attribute__((packed, may_alias)) {
  int32_t destination, source;
  uint16_t size; /* NOTICE for a notice */
} label;
enum { NOTICE = 0 };

/* In the inbox, a label and a table each start at a multiple of this. */
enum { TABLE_ALIGNMENT = 16 };

typedef struct {
  span room;
  size_t size;
} pile;

typedef struct {
  link_ends ends;
  pile out;
  char *out_opening, *in_opening;
  const char *in;
  block *long_out, *long_in; /* for the messages that outgrow the openings */
} link_state;

typedef struct {
  link_state *links; /* those that this member serves */
  int count;
} stage;

typedef struct {
  team *members;
  station_map map;
  stage *stages;
  MPI_Request *requests;
  /* A receiver has room for so much before it knows a message's size. The rest goes in a batch. */
  size_t opening_bytes;
  pile *handovers; /* by seat: tables on the host lane */
  pile inbox;
  block *inbox_memory;
  batch tables, remainders;
} relay;

/* ---- Setting up ---- */

static void clear_message(const relay *self, link_state *link) {
  link->out = (pile){{link->out_opening, self->opening_bytes}, sizeof(heading)};
}

static void open_stage(const relay *self, stage *opened, const link_ends *ends, int count) {
  *opened = (stage){bspi_allocate((size_t)count, sizeof(link_state)), count};
  for (int i = 0; i < count; i++) {
    link_state *link = &opened->links[i];
    link->ends = ends[i];
    link->out_opening = bspi_allocate(2, self->opening_bytes);
    link->in_opening = link->out_opening + self->opening_bytes;
    clear_message(self, link);
  }
}

static void *open_relay(lane *route) {
  team *members = route->members;
  relay *self = bspi_allocate(1, sizeof *self);
  self->members = members;
  self->opening_bytes = round_up(larger(SMALLEST_OPENING, members->messages.merged), 16);
  self->map = bspi_map_stations(members, route->carrier == &bspi_twolevel, members->relay_stages);
  self->stages = bspi_allocate((size_t)self->map.stages, sizeof(stage));
  link_ends *ends = bspi_find_link_ends(members, &self->map);
  for (int number = 0, first = 0; number < self->map.stages; number++) {
    int count = served_link_count(&self->map, number);
    if (count) open_stage(self, &self->stages[number], ends + first, count);
    first += count;
  }
  free(ends);
  /* No stage has more links than the first. */
  self->requests = bspi_allocate(2 * (size_t)served_link_count(&self->map, 0), sizeof(MPI_Request));
  self->handovers = bspi_allocate((size_t)self->map.seats, sizeof(pile));
  bspi_open_batch(&self->tables, members, TABLE_TAG);
  bspi_open_batch(&self->remainders, members, REMAINDER_TAG);
  return self;
}

static void close_relay(void *opened) {
  relay *self = opened;
  for (stage *closed = self->stages; closed < self->stages + self->map.stages; closed++) {
    for (int i = 0; i < closed->count; i++) free(closed->links[i].out_opening);
    free(closed->links);
  }
  bspi_close_batch(&self->tables);
  bspi_close_batch(&self->remainders);
  free(self->stages);
  free(self->requests);
  free(self->handovers);
  free(self);
}

/* ---- Sorting parcels ---- */

static size_t contents_bytes(const label *parcel) {
  return parcel->size == NOTICE ? sizeof(size_t) : parcel->size;
}

static size_t bytes_in_inbox(const label *parcel) {
  return TABLE_ALIGNMENT + round_up(contents_bytes(parcel), TABLE_ALIGNMENT);
}

static bool lacks_room(const pile *heap, size_t nbytes) {
  return heap->size + nbytes > heap->room.capacity;
}

static char *take_room(pile *heap, size_t nbytes) {
  heap->size += nbytes;
  return heap->room.base + heap->size - nbytes;
}

static lane *host_lane(const relay *self) { return &self->members->lanes[HOST_LANE]; }

static int rank_at(const relay *self, int seat) {
  return self->members->here.neighbours[seat].rank;
}

static char *room_for_seat(relay *self, int seat, size_t nbytes) {
  pile *table = &self->handovers[seat];
  if (lacks_room(table, nbytes))
    table->room =
        bspi_table(host_lane(self), rank_at(self, seat), table->size, table->size + nbytes);
  return take_room(table, nbytes);
}

static char *room_on_link(relay *self, link_state *link, size_t nbytes) {
  pile *out = &link->out;
  if (lacks_room(out, nbytes)) {
    bool in_opening = out->room.base == link->out_opening;
    out->room = bspi_scratch(self->members, &link->long_out, in_opening ? 0 : out->size,
                             out->size + nbytes);
    if (in_opening) memcpy(out->room.base, link->out_opening, out->size);
  }
  return take_room(out, nbytes);
}

static char *room_in_inbox(relay *self, size_t nbytes) {
  pile *inbox = &self->inbox;
  if (lacks_room(inbox, nbytes))
    inbox->room =
        bspi_scratch(self->members, &self->inbox_memory, inbox->size, inbox->size + nbytes);
  return take_room(inbox, nbytes);
}

/* Copies a parcel to where it goes next: a neighbour, one of our links, or our inbox. */
static void forward(relay *self, const label *parcel, const void *contents) {
  hop next = next_hop(&self->map, parcel->destination);
  size_t size = contents_bytes(parcel), offset = sizeof *parcel;
  char *copy;
  if (next.seat != self->map.own.seat) {
    copy = room_for_seat(self, next.seat, offset + size);
  } else if (next.stage != ARRIVED) {
    copy = room_on_link(self, &self->stages[next.stage].links[next.link], offset + size);
  } else {
    copy = room_in_inbox(self, bytes_in_inbox(parcel));
    offset = TABLE_ALIGNMENT;
  }
  *(label *)copy = *parcel;
  memcpy(copy + offset, contents, size);
}

static void forward_all(relay *self, const char *parcels, size_t size) {
  for (const char *end = parcels + size; parcels < end;) {
    const label *parcel = (const label *)parcels;
    forward(self, parcel, parcel + 1);
    parcels += sizeof *parcel + contents_bytes(parcel);
  }
}

/* ---- The steps of an exchange ---- */

/* A table is worth relaying while its copies cost less than a message of its own. So the tables
 * that may share a link divide that many bytes between them. */
static size_t largest_relayed(const relay *self, size_t tables) {
  size_t seats = (size_t)self->map.seats, stages = (size_t)self->map.stages;
  size_t sharers = seats * (stages == 1 ? smaller(tables, seats) : tables);
  size_t room = self->members->messages.merged - sizeof(heading) - sizeof(label);
  return smaller(larger(ALWAYS_RELAYED_BYTES, room / sharers) / stages,
                 (size_t)bspi_settings.chunk);
}

static void dispatch_tables(relay *self, const lane *route) {
  const team *members = self->members;
  size_t most = largest_relayed(self, (size_t)route->posted_count);
  for (int i = 0; i < route->posted_count; i++) {
    int destination = route->posted[i];
    const pairing *pair = &route->pairings[destination];
    if (!is_remote(members, destination)) continue;
    if (pair->size <= most) {
      forward(self, &(label){destination, members->rank, (uint16_t)pair->size}, pair->data);
    } else {
      forward(self, &(label){destination, members->rank, NOTICE}, &pair->size);
      bspi_add_send(&self->tables, destination, pair->data, pair->size);
    }
  }
  bspi_start_sends(&self->tables);
}

/* The members of a station pass on their parcels and votes through shared memory. */
static void hand_over(relay *self, vote *all) {
  if (self->map.seats == 1) return;
  for (int seat = 0; seat < self->map.seats; seat++) {
    pile *table = &self->handovers[seat];
    if (!table->size) continue;
    bspi_post(host_lane(self), rank_at(self, seat), table->size);
    *table = (pile){0};
  }
  const delivery *handed = bspi_exchange(host_lane(self), *all);
  all->flags = handed->flags;
  for (int i = 0; i < handed->count; i++)
    forward_all(self, handed->arrivals[i].data, handed->arrivals[i].size);
}

static void move_openings(relay *self, const stage *current, vote mine) {
  const team *members = self->members;
  MPI_Request *receives = self->requests, *sends = receives + current->count;
  for (int i = 0; i < current->count; i++) {
    const link_state *link = &current->links[i];
    const pile *out = &link->out;
    *(heading *)out->room.base = (heading){mine.digest, out->size & 0xffffffffffff, mine.flags};
    MPI_Isend(out->room.base, (int)smaller(out->size, self->opening_bytes), MPI_BYTE,
              link->ends.receiver, OPENING_TAG, members->comm, &sends[i]);
  }
  /* A loan that was made before the exchange need not wait for its end. */
  bspi_start_sends(&self->members->loans.remote);
  for (int i = 0; i < current->count; i++)
    MPI_Irecv(current->links[i].in_opening, (int)self->opening_bytes, MPI_BYTE,
              current->links[i].ends.sender, OPENING_TAG, members->comm, &receives[i]);
  bspi_await_requests(self->requests, 2 * (size_t)current->count, members->waiting.spins);
}

static void move_remainders(relay *self, const stage *current) {
  for (link_state *link = current->links; link < current->links + current->count; link++) {
    if (link->out.size > self->opening_bytes)
      bspi_add_send(&self->remainders, link->ends.receiver,
                    link->out.room.base + self->opening_bytes,
                    link->out.size - self->opening_bytes);
    link->in = link->in_opening;
    size_t size = ((const heading *)link->in)->size;
    if (size <= self->opening_bytes) continue;
    char *whole = bspi_scratch(self->members, &link->long_in, 0, size).base;
    link->in = memcpy(whole, link->in_opening, self->opening_bytes);
    bspi_add_receive(&self->remainders, link->ends.sender, whole + self->opening_bytes,
                     size - self->opening_bytes);
  }
  bspi_complete_batch(&self->remainders);
}

static void run_stage(relay *self, const stage *current, vote *all) {
  if (!current->count) return;
  move_openings(self, current, *all);
  move_remainders(self, current);
  for (link_state *link = current->links; link < current->links + current->count; link++) {
    const heading *head = (const heading *)link->in;
    merge_vote(all, head->digest, head->flags);
    forward_all(self, link->in + sizeof *head, head->size - sizeof *head);
    clear_message(self, link);
  }
}

static void open_inbox(relay *self, lane *route) {
  for (size_t offset = 0; offset < self->inbox.size;) {
    char *entry = self->inbox.room.base + offset, *contents = entry + TABLE_ALIGNMENT;
    const label *parcel = (const label *)entry;
    offset += bytes_in_inbox(parcel);
    if (parcel->size != NOTICE) {
      add_arrival(route, parcel->source, contents, parcel->size);
      continue;
    }
    size_t size;
    memcpy(&size, contents, sizeof size);
    bspi_add_receive(&self->tables, parcel->source, bspi_expect_table(route, parcel->source, size),
                     size);
  }
  self->inbox = (pile){0};
}

static void exchange(lane *route, vote *all) {
  relay *self = route->transport_state;
  if (!self->map.stages) return;
  if (route->posted_count) dispatch_tables(self, route);
  hand_over(self, all);
  for (int number = 0; number < self->map.stages; number++) {
    run_stage(self, &self->stages[number], all);
    hand_over(self, all);
  }
  open_inbox(self, route);
  bspi_complete_batch(&self->tables);
}

const transport bspi_sparse = {"sparse", open_relay, exchange, close_relay};
const transport bspi_twolevel = {"twolevel", open_relay, exchange, close_relay};
