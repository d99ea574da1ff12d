#include "bsp/context.h"

#include "bsp/collectives/state.h"
#include "bsp/observe.h"
#include "support/memory.h"

#include <stdlib.h>

context bspi_ctx;

void bspi_open_context(team *members) {
  int nprocs = bspi_team_size(members);
  bspi_ctx = (context){.fast_nprocs = (unsigned)nprocs,
                       .nprocs = nprocs,
                       .pid = bspi_team_rank(members),
                       .members = members,
                       .main_lane = bspi_lane(members, MAIN_LANE),
                       .side_lane = bspi_lane(members, SIDE_LANE),
                       .orders_output = !bspi_job_has_ranks()};
  bspi_ctx.peers = bspi_allocate((size_t)nprocs, sizeof(peer));
  bspi_ctx.partners = bspi_allocate((size_t)nprocs, sizeof(int));
  bspi_open_registry(&bspi_ctx.areas);
  open_observers();
}

void bspi_close_context(void) {
  close_observers();
  bspi_team_close(bspi_ctx.members);
  bspi_close_collective(bspi_ctx.collective);
  free(bspi_ctx.kept_tables);
  bspi_close_registry(&bspi_ctx.areas);
  free(bspi_ctx.peers);
  free(bspi_ctx.partners);
  free(bspi_ctx.loans);
  free(bspi_ctx.last_peeked);
  bspi_ctx = (context){0};
}
