/* Tables, and their exchange over the channel and the transport together. */
#include "mpi_backend/channel.h"

#include <stdlib.h>

void bspi_open_lane(team *members, lane_name name) {
  size_t size = (size_t)members->size;
  lane *route = &members->lanes[name];
  *route = (lane){.members = members,
                  .name = name,
                  .pairings = bspi_allocate(size, sizeof(pairing)),
                  .posted = bspi_allocate(size, sizeof(int)),
                  .delivered.arrivals = bspi_allocate(size, sizeof(arrival))};
}

void bspi_close_lane(lane *route) {
  const team *members = route->members;
  if (route->carrier) route->carrier->close(route->transport_state);
  for (int seat = 0; seat < members->here.count; seat++)
    free(route->pairings[members->here.neighbours[seat].rank].stage);
  free(route->pairings);
  free(route->posted);
  free(route->delivered.arrivals);
}

/* MPI may have had another core read the last table here, and then each store would first fetch its
 * line back. Clearing a stretch takes its lines without that. A large record is left to
 * copy_into_table, which does the same. */
static span remote_table(pool *memory, pairing *pair, size_t kept, size_t needed) {
  enum { SHORT_STRETCH = 1 << 10, STRETCH = 8 << 10 };
  span table = hold_block(memory, &pair->sets[0], false, kept, needed);
  bool clears = kept && needed - kept < STRETCH / 2;
  table.capacity = smaller(table.capacity, needed + (clears ? STRETCH : SHORT_STRETCH));
  if (clears) memset(table.base + kept, 0, table.capacity - kept);
  return table;
}

span bspi_table(lane *route, int destination, size_t kept, size_t needed) {
  team *members = route->members;
  pairing *pair = &route->pairings[destination];
  span table;
  if (destination == members->rank)
    table = hold_block(members->memory, &pair->sets[route->set], false, kept, needed);
  else if (is_on_channel(members, destination))
    table = bspi_staged_table(route, pair, kept, needed);
  else
    table = remote_table(members->memory, pair, kept, needed);
  pair->data = table.base;
  return table;
}

void bspi_post(lane *route, int destination, size_t size) {
  const team *members = route->members;
  pairing *pair = &route->pairings[destination];
  bool is_whole = !pair->staged_from && size <= envelope_capacity(&members->here);
  if (!is_whole && destination != members->rank && is_on_channel(members, destination))
    bspi_unstage(route, pair, size);
  if (!pair->size) route->posted[route->posted_count++] = destination;
  pair->size = size;
}

size_t bspi_posted(const lane *route, int destination) { return route->pairings[destination].size; }

char *bspi_post_quickly(lane *route, int destination, size_t size) {
  pairing *pair = &route->pairings[destination];
  if (pair->size || !pair->stage || size > envelope_capacity(&route->members->here)) return NULL;
  route->posted[route->posted_count++] = destination;
  pair->size = size;
  pair->staged_from = 0;
  return pair->data = pair->stage;
}

char *bspi_expect_table(lane *route, int source, size_t size) {
  char *data = bspi_scratch(route->members, &route->pairings[source].incoming, 0, size).base;
  add_arrival(route, source, data, size);
  return data;
}

static inline void receive_own_table(lane *route) {
  int rank = route->members->rank;
  const pairing *own = &route->pairings[rank];
  if (own->size) add_arrival(route, rank, own->data, own->size);
}

static inline void receive_from_host(lane *route, vote *all) {
  const host *here = &route->members->here;
  receive_envelopes(route, 0, here->seat, all);
  receive_own_table(route);
  receive_envelopes(route, here->seat + 1, here->count, all);
  /* Whoever sent the last envelope gets here without sleeping. */
  ring(&here->board->bell, EVERYBODY);
}

static int by_source(const void *left, const void *right) {
  return ((const arrival *)left)->source - ((const arrival *)right)->source;
}

static void sort_arrivals(delivery *delivered) {
  for (int i = 1; i < delivered->count; i++)
    if (delivered->arrivals[i - 1].source > delivered->arrivals[i].source) {
      qsort(delivered->arrivals, (size_t)delivered->count, sizeof(arrival), by_source);
      return;
    }
}

static __attribute__((noinline)) void exchange_across_hosts(lane *route, vote *all) {
  const team *members = route->members;
  bool has_neighbours = members->uses_channel && members->here.count > 1;
  if (has_neighbours) send_envelopes(route, *all);
  route->carrier->exchange(route, all);
  if (has_neighbours)
    receive_from_host(route, all);
  else
    receive_own_table(route);
  sort_arrivals(&route->delivered);
}

const delivery *bspi_exchange(lane *route, vote mine) {
  team *members = route->members;
  route->exchanges++;
  route->delivered.count = 0;
  if (route->carrier) {
    vote all = mine;
    exchange_across_hosts(route, &all);
    route->delivered.flags = all.flags;
  } else {
    send_envelopes(route, mine);
    receive_from_host(route, &mine);
    route->delivered.flags = mine.flags;
  }

  while (route->posted_count) route->pairings[route->posted[--route->posted_count]].size = 0;
  route->set ^= 1;
  if (route->name == MAIN_LANE) {
    /* All have finished with the side lane, and one set keeps it in the cache. */
    members->lanes[SIDE_LANE].set = 0;
    end_pool_superstep(members->memory);
  }
  return &route->delivered;
}
