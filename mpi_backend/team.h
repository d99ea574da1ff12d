/* What the parts of the backend share. */
#ifndef MPI_BACKEND_TEAM_H
#define MPI_BACKEND_TEAM_H

#include "mpi_backend/batch.h"
#include "mpi_backend/message_sizes.h"
#include "mpi_backend/pool.h"
#include "mpi_backend/views.h"

#include <mpi.h>

/* A table on its way to one destination, and the room for one from there. */
typedef struct {
  char *data;  /* of the table being written or posted */
  size_t size; /* 0 unless posted */
  char *stage; /* for a neighbour; see staging.h */
  size_t staged_from;
  /* A neighbour reads one set while we fill the other. MPI needs only the first. */
  block *sets[2];
  block *incoming;
} pairing;

/* Carries the tables between members that the same-host channel does not join. */
typedef struct {
  const char *name;
  void *(*open)(lane *route);
  /* Sends the posted tables, adds those that arrive, and merges every member's vote into `all`. */
  void (*exchange)(lane *route, vote *all);
  void (*close)(void *state);
} transport;

extern const transport bspi_alltoall, bspi_sparse, bspi_twolevel;

struct lane {
  team *members;
  lane_name name;
  pairing *pairings; /* by rank */
  int *posted;       /* the destinations that have a table */
  int posted_count;
  unsigned set; /* of blocks, for the next exchange */
  uint64_t exchanges;
  delivery delivered;
  const transport *carrier; /* NULL if the channel carries all */
  void *transport_state;
};

typedef struct {
  uint64_t lent_here; /* to neighbours, since the team began */
  batch remote;
} loan_book;

typedef struct {
  int host; /* counted from 0, in the order of the hosts' first members */
  int seat;
} location;

struct team {
  int size, rank;
  host here;
  int host_count;
  bool is_group;     /* made of another team's members, which keeps their processes and places */
  bool uses_channel; /* between the neighbours on each host */
  bool can_peek;     /* at neighbours' private memory */
  bool crowded;      /* somewhere, with more processes than cores */
  bool forked;
  MPI_Comm comm; /* MPI_COMM_NULL when forked */
  bool owns_comm;
  const transport *between_hosts; /* NULL if the channel joins all */
  int relay_stages;
  message_sizes messages;
  location *locations; /* by rank; NULL if forked */
  wait_style waiting;
  pool *memory; /* the section's, as are the views */
  view_list *views;
  uint64_t outer_first_superstep; /* of a group, for the pool */
  loan_book loans;
  block *bulletins[2]; /* in turn */
  unsigned bulletin_count;
  lane lanes[LANE_COUNT];
};

/* A starter fills in the fields up to `owns_comm`, and then calls this. */
void bspi_open_team(team *members);

void bspi_open_lane(team *members, lane_name name);
void bspi_close_lane(lane *route);

/* For transports: the memory into which the table from `source` is to arrive. */
char *bspi_expect_table(lane *route, int source, size_t size);

static inline void add_arrival(lane *route, int source, char *data, size_t size) {
  route->delivered.arrivals[route->delivered.count++] = (arrival){data, size, source};
}

static inline void merge_vote(vote *all, uint64_t digest, uint16_t flags) {
  all->flags |= flags | (digest != all->digest ? DIGESTS_DIFFER : 0);
}

static inline bool is_on_channel(const team *members, int rank) {
  return !members->between_hosts ||
         (members->uses_channel && bspi_seat_of(&members->here, rank) >= 0);
}

/* Whether a transport has to carry the tables of this pair. */
static inline bool is_remote(const team *members, int rank) {
  return rank != members->rank && !is_on_channel(members, rank);
}

#endif
