/* `auto` times empty exchanges, which show the network's latency and its cost a message. It needs
 * no sample of the program's traffic, which could mislead it: the relay decides for each table, as
 * it comes, whether to carry it or to send it direct. */
#include "mpi_backend/choice.h"

#include "mpi_backend/ranks.h"
#include "mpi_backend/stations.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/settings.h"

/* The links that a member serves in a stage: when nothing is measured, and at most. */
enum { USUAL_LINKS = 8, MOST_LINKS = 16 };
enum { WARM_UPS = 2, TIMED_EXCHANGES = 4 };

typedef struct {
  const transport *carrier;
  int stages;
  uint64_t time; /* 0 if not measured */
} candidate;

static void attach(lane *route, candidate chosen) {
  route->members->between_hosts = route->carrier = chosen.carrier;
  route->members->relay_stages = chosen.stages;
  route->transport_state = chosen.carrier->open(route);
}

/* The time of two exchanges, since a member that comes late to one finds it nearly done. Each
 * member takes its best, which leaves out noise, and all take the slowest member's. */
static uint64_t measure(team *members, candidate tried) {
  lane *route = &members->lanes[SIDE_LANE];
  attach(route, tried);
  uint64_t best = UINT64_MAX, ends[WARM_UPS + TIMED_EXCHANGES];
  for (int i = 0; i < WARM_UPS + TIMED_EXCHANGES; i++) {
    tried.carrier->exchange(route, &(vote){0});
    ends[i] = now();
    if (i > WARM_UPS) best = smaller(best, ends[i] - ends[i - 2]);
  }
  tried.carrier->close(route->transport_state);
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, &best, 1, MPI_UINT64_T, MPI_MAX, members->comm, &request);
  bspi_await_requests(&request, 1, members->waiting.spins);
  return best + 1;
}

/* Tries more and more stages, for as long as that clearly helps: each sends the parcels again. */
static candidate fastest_form(team *members, const transport *carrier) {
  bool by_host = members->uses_channel;
  candidate best = {0};
  for (int stages = bspi_fewest_stages(members, by_host, MOST_LINKS);; stages++) {
    station_map map = bspi_map_stations(members, by_host, stages);
    if (map.stages && map.stages < stages) continue; /* the same as the last */
    candidate tried = {carrier, stages, 0};
    if (map.digit_bits <= 1 && !best.time) return tried;
    tried.time = measure(members, tried);
    if (best.time && tried.time + tried.time / 4 >= best.time) return best;
    best = tried;
    if (map.digit_bits == 1) return best;
  }
}

static candidate choose(team *members) {
  if (bspi_settings.transport == TRANSPORT_ALLTOALL) return (candidate){.carrier = &bspi_alltoall};
  if (!members->is_group) members->messages = bspi_find_message_sizes(members);
  /* Two levels need fewer stages and messages than one, and are the same on hosts of one member. */
  const transport *carrier = members->uses_channel ? &bspi_twolevel : &bspi_sparse;
  if (bspi_settings.transport == TRANSPORT_AUTO) return fastest_form(members, carrier);
  return (candidate){carrier, bspi_fewest_stages(members, members->uses_channel, USUAL_LINKS), 0};
}

void bspi_choose_transport(team *members) {
  if (members->uses_channel && members->host_count == 1) return;
  candidate chosen = choose(members);
  attach(&members->lanes[MAIN_LANE], chosen);
  attach(&members->lanes[SIDE_LANE], chosen);
}
