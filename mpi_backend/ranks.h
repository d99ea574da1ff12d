/* The life of MPI itself. */
#ifndef MPI_BACKEND_RANKS_H
#define MPI_BACKEND_RANKS_H

#include "mpi_backend/team.h"

/* The tags in use on a team's communicator. */
enum { LOAN_TAG, OPENING_TAG, REMAINDER_TAG, TABLE_TAG, TEAM_CREATION_TAG, PROBE_TAG, FLUSH_TAG };

typedef struct {
  int rank, size;
} world;

bool bspi_mpi_is_running(void);
/* Starts MPI only if the launcher does not tell. */
world bspi_world(void);
/* Never starts MPI; 0 when there are no ranks. */
int bspi_rank_so_far(void);

/* Our copy of MPI_COMM_WORLD, and the lowest rank in it on this host. The first call of each is
 * collective. */
MPI_Comm bspi_job_communicator(void);
int bspi_job_host(void);

/* Both collective over `comm`. The second, before a section on it, notes what the end of the job
 * needs to know, and returns its lowest rank on this host. */
MPI_Comm bspi_duplicate(MPI_Comm comm);
int bspi_survey_communicator(MPI_Comm comm);

/* Collective over those `ranks` of `comm`. */
MPI_Comm bspi_communicator_within(MPI_Comm comm, const int *ranks, int size);

/* Blocking MPI calls spin, which starves the others on a crowded host. The same for all members,
 * since a blocking collective does not match a nonblocking one. */
static inline bool bspi_must_not_block(const team *members) { return members->crowded; }

void bspi_await_requests(MPI_Request *requests, size_t count, unsigned spins);
void bspi_keep_mpi_moving(void);
/* Before a failing end: lets the launcher read what we have written. */
void bspi_take_leave_of_launcher(void);
_Noreturn void bspi_abort_ranks(int status);

#endif
