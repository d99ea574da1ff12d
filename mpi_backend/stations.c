#include "mpi_backend/stations.h"

#include "support/memory.h"

#include <stdlib.h>

static int divide_up(int dividend, int divisor) { return (dividend + divisor - 1) / divisor; }

/* Of a stage: the digits from 1 that some distance has there. */
static int digit_count(const station_map *map, int stage) {
  int highest = (map->count - 1) >> stage * map->digit_bits, most = (1 << map->digit_bits) - 1;
  return highest < most ? highest : most;
}

int bspi_link_count(const station_map *map, int stage) {
  return digit_count(map, stage) * map->ways;
}

station_map bspi_map_stations(const team *members, bool by_host, int stages) {
  station_map map = {.locations = by_host ? members->locations : NULL,
                     .count = by_host ? members->host_count : members->size,
                     .seats = by_host ? members->here.count : 1,
                     .ways = 1};
  map.own = locate_rank(&map, members->rank);
  if (map.count == 1) return map;
  int distance_bits = 32 - __builtin_clz((unsigned)map.count - 1);
  map.digit_bits = divide_up(distance_bits, stages);
  map.stages = divide_up(distance_bits, map.digit_bits);
  /* Keep about half of the members busy, or a few would carry the parcels of all. */
  int ways = members->size / map.count / (2 * digit_count(&map, 0));
  if (ways > 1) map.ways = ways;
  return map;
}

int bspi_fewest_stages(const team *members, bool by_host, int links) {
  for (int stages = 1;; stages++) {
    station_map map = bspi_map_stations(members, by_host, stages);
    if (digit_count(&map, 0) <= links * (members->size / map.count)) return stages;
  }
}

/* The ranks by station and seat: station s has those from `starts[s]` to below `starts[s + 1]`. */
typedef struct {
  int *starts, *ranks;
} directory;

static directory list_stations(const station_map *map, int size) {
  directory all = {bspi_allocate((size_t)map->count + 1, sizeof(int)),
                   bspi_allocate((size_t)size, sizeof(int))};
  for (int rank = 0; rank < size; rank++) all.starts[locate_rank(map, rank).host + 1]++;
  for (int station = 0; station < map->count; station++)
    all.starts[station + 1] += all.starts[station];
  for (int rank = 0; rank < size; rank++) {
    location at = locate_rank(map, rank);
    all.ranks[all.starts[at.host] + at.seat] = rank;
  }
  return all;
}

static int server_of(const directory *all, int station, int link) {
  int start = all->starts[station];
  return all->ranks[start + link % (all->starts[station + 1] - start)];
}

link_ends *bspi_find_link_ends(const team *members, const station_map *map) {
  directory all = list_stations(map, members->size);
  link_ends *ends = NULL;
  size_t count = 0, capacity = 0;
  for (int stage = 0; stage < map->stages; stage++)
    for (int link = map->own.seat; link < bspi_link_count(map, stage); link += map->seats) {
      int distance = (link / map->ways + 1) << stage * map->digit_bits;
      int ahead = (map->own.host + distance) % map->count;
      int behind = (map->own.host + map->count - distance) % map->count;
      ends = bspi_extend(ends, &capacity, count + 1, sizeof *ends);
      ends[count++] = (link_ends){server_of(&all, ahead, link), server_of(&all, behind, link)};
    }
  free(all.starts);
  free(all.ranks);
  return ends;
}
