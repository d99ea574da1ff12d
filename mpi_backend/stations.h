/* The routes of the relay. A station is a host, or a single process. The stations stand in a ring,
 * and a parcel covers the distance to its own in stages, one digit of that distance in each: in
 * stage s, a station sends to those that lie 1, 2, ... radix - 1 times radix^s ahead. After the
 * last stage, every station has heard from every other, at first or second hand.
 *
 * A station's members share out its links, so each is the leader for some of the other hosts.
 * Where there are far more members than links, a link is split into several ways. */
#ifndef MPI_BACKEND_STATIONS_H
#define MPI_BACKEND_STATIONS_H

#include "mpi_backend/team.h"

typedef struct {
  const location *locations; /* by rank; NULL if each process is a station */
  int count;
  location own;
  int seats;      /* of this station */
  int digit_bits; /* the radix is 2 to this power */
  int stages, ways;
} station_map;

/* With at most `stages` stages. */
station_map bspi_map_stations(const team *members, bool by_host, int stages);
/* The fewest stages in which a member of an average station serves at most so many links each. */
int bspi_fewest_stages(const team *members, bool by_host, int links);

/* The links of a stage have the numbers from 0 to below this, on every station. */
int bspi_link_count(const station_map *map, int stage);

typedef struct {
  int receiver, sender; /* the ranks that the link's server here sends to, and receives from */
} link_ends;

/* For the links that this member serves, stage by stage. Release with free. */
link_ends *bspi_find_link_ends(const team *members, const station_map *map);

/* A station deals its links to its seats in turn. */
static inline int served_link_count(const station_map *map, int stage) {
  return (bspi_link_count(map, stage) - map->own.seat + map->seats - 1) / map->seats;
}

enum { ARRIVED = -1 };

/* Who on this station takes a parcel next. */
typedef struct {
  int seat;
  int stage; /* in which it leaves, or ARRIVED */
  int link;  /* counted among those that the seat serves in that stage */
} hop;

static inline location locate_rank(const station_map *map, int rank) {
  return map->locations ? map->locations[rank] : (location){rank, 0};
}

static inline hop next_hop(const station_map *map, int destination) {
  location goal = locate_rank(map, destination);
  int distance = goal.host - map->own.host;
  if (!distance) return (hop){goal.seat, ARRIVED, 0};
  if (distance < 0) distance += map->count;
  int stage = 0, digit_mask = (1 << map->digit_bits) - 1;
  for (; !(distance & digit_mask); distance >>= map->digit_bits) stage++;
  int link = (distance & digit_mask) - 1;
  if (map->ways > 1) link = link * map->ways + goal.seat % map->ways;
  return map->seats == 1 ? (hop){0, stage, link}
                         : (hop){link % map->seats, stage, link / map->seats};
}

#endif
