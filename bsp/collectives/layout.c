#include "bsp/collectives/layout.h"

#include "support/memory.h"

#include <stdlib.h>

layout bspi_find_layout(const team *members) {
  int nprocs = bspi_team_size(members);
  layout hosts = {.host_of = bspi_allocate((size_t)nprocs, sizeof(int)),
                  .pids = bspi_allocate((size_t)nprocs, sizeof(int)),
                  .starts = bspi_allocate((size_t)nprocs + 1, sizeof(int))};
  for (int pid = 0; pid < nprocs; pid++) {
    hosts.host_of[pid] = bspi_neighbourhood_of(members, pid);
    hosts.host_count += hosts.starts[hosts.host_of[pid]]++ == 0;
  }
  /* The counts become ends, and filling each host from its end turns those into starts. */
  for (int host = 1; host <= hosts.host_count; host++) hosts.starts[host] += hosts.starts[host - 1];
  for (int pid = nprocs - 1; pid >= 0; pid--) hosts.pids[--hosts.starts[hosts.host_of[pid]]] = pid;
  return hosts;
}

void bspi_close_layout(layout *hosts) {
  free(hosts->host_of);
  free(hosts->pids);
  free(hosts->starts);
}
