/* How many cores the processes may use. */
#ifndef MPI_BACKEND_CORES_H
#define MPI_BACKEND_CORES_H

#include <sched.h>
#include <stdint.h>

/* What the control group's CPU quota amounts to; INT_MAX if there is none. */
int bspi_quota_cores(void);
/* The least of that and the affinity mask. */
int bspi_usable_cores(void);

/* One process's affinity mask in short. Launchers hand out masks that are equal or disjoint. */
typedef struct {
  uint64_t machine;
  int first, count;
} core_share;

typedef struct {
  int processes, cores;
  cpu_set_t firsts;
} core_census;

core_share bspi_core_share(void);
void bspi_count_share(core_census *census, core_share share);

#endif
