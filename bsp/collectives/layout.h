/* Which processes share a host. Here that means that they exchange through shared memory. */
#ifndef BSP_COLLECTIVES_LAYOUT_H
#define BSP_COLLECTIVES_LAYOUT_H

#include "mpi_backend/backend.h"

typedef struct {
  int host_count;
  int *host_of; /* by pid */
  int *pids;    /* host after host */
  int *starts;  /* of each host in `pids`, and then the end */
} layout;

layout bspi_find_layout(const team *members);
void bspi_close_layout(layout *hosts);

static inline int count_on(const layout *hosts, int host) {
  return hosts->starts[host + 1] - hosts->starts[host];
}

static inline int pid_on(const layout *hosts, int host, int seat) {
  return hosts->pids[hosts->starts[host] + seat];
}

/* Whether data for all processes would cross to some host more than once. */
static inline bool needs_relays(const layout *hosts) {
  return hosts->host_count > 1 && hosts->host_count < hosts->starts[hosts->host_count];
}

#endif
