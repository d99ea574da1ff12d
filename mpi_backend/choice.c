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

/* Each stage sends the parcels once more, so more stages must be clearly faster when empty. */
static bool beats(candidate tried, candidate best) {
  return tried.time + (tried.stages > best.stages ? tried.time / 4 : 0) < best.time;
}

/* Tries more and more stages, for as long as that helps. */
static candidate fastest_form(team *members, const transport *carrier) {
  bool by_host = carrier == &bspi_twolevel;
  candidate best = {0};
  for (int stages = bspi_fewest_stages(members, by_host, MOST_LINKS);; stages++) {
    station_map map = bspi_map_stations(members, by_host, stages);
    if (map.stages < stages) continue;
    candidate tried = {carrier, stages, 0};
    tried.time = measure(members, tried);
    if (best.time && !beats(tried, best)) return best;
    best = tried;
    if (map.digit_bits == 1) return best;
  }
}

static candidate usual_form(const team *members, const transport *carrier) {
  return (candidate){carrier, bspi_fewest_stages(members, carrier == &bspi_twolevel, USUAL_LINKS),
                     0};
}

static candidate fastest(team *members) {
  if (members->size <= 2) return usual_form(members, &bspi_sparse);
  candidate sparse = fastest_form(members, &bspi_sparse);
  if (!members->uses_channel || members->host_count == members->size) return sparse;
  candidate twolevel = fastest_form(members, &bspi_twolevel);
  return beats(sparse, twolevel) ? sparse : twolevel;
}

static candidate choose(team *members) {
  switch (bspi_settings.transport) {
  case TRANSPORT_ALLTOALL: return (candidate){.carrier = &bspi_alltoall};
  case TRANSPORT_SPARSE: return usual_form(members, &bspi_sparse);
  case TRANSPORT_TWOLEVEL:
    return usual_form(members, members->uses_channel ? &bspi_twolevel : &bspi_sparse);
  default: return fastest(members);
  }
}

void bspi_choose_transport(team *members) {
  if (members->uses_channel && members->host_count == 1) return;
  candidate chosen = choose(members);
  attach(&members->lanes[MAIN_LANE], chosen);
  attach(&members->lanes[SIDE_LANE], chosen);
}
