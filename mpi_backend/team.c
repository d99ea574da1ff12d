#include "mpi_backend/team.h"

#include "mpi_backend/choice.h"
#include "mpi_backend/forked.h"
#include "mpi_backend/job.h"
#include "mpi_backend/placement.h"
#include "mpi_backend/ranks.h"
#include "support/memory.h"

#include <stdlib.h>

void bspi_open_team(team *members) {
  host *here = &members->here;
  members->waiting = (wait_style){.spins = members->crowded ? 0 : SPINS_ON_OWN_CORE,
                                  .bell = here->board ? &here->board->bell : NULL,
                                  .bit = bell_bit(here->seat),
                                  .progress = members->forked ? NULL : bspi_keep_mpi_moving};
  for (lane_name name = 0; name < LANE_COUNT; name++) bspi_open_lane(members, name);
  bspi_open_batch(&members->loans.remote, members, LOAN_TAG);
  if (!members->is_group) {
    members->memory = bspi_allocate(1, sizeof(pool));
    members->memory->here = here;
    members->views = bspi_allocate(1, sizeof(view_list));
    bspi_job_use_board(here->board);
    bspi_place_process(members);
  }
  bspi_choose_transport(members);
}

static void end_section(team *members) {
  if (members->forked) bspi_join_forked();
  bspi_unplace_process();
  bspi_job_use_board(NULL);
  bspi_close_views(members->views);
  bspi_close_pool(members->memory);
  bspi_close_host(&members->here);
  free(members->views);
  free(members->memory);
}

void bspi_team_close(team *members) {
  if (members->is_group) {
    bspi_take_pool_back(members->memory, members->outer_first_superstep);
    bspi_take_views_back(members->memory, members->views);
  } else {
    end_section(members);
  }
  for (lane_name name = 0; name < LANE_COUNT; name++) bspi_close_lane(&members->lanes[name]);
  if (members->owns_comm) MPI_Comm_free(&members->comm);
  free(members->here.neighbours);
  bspi_close_batch(&members->loans.remote);
  free(members->locations);
  free(members);
}

int bspi_team_size(const team *members) { return members->size; }

int bspi_team_rank(const team *members) { return members->rank; }

int bspi_team_hosts(const team *members) { return members->host_count; }

bool bspi_team_is_crowded(const team *members) { return members->crowded; }

int bspi_neighbourhood_of(const team *members, int rank) {
  if (!members->uses_channel) return rank;
  return members->locations ? members->locations[rank].host : 0;
}

bool bspi_exchanges_are_quick(const team *members) {
  return !members->between_hosts && !members->crowded;
}

lane *bspi_lane(team *members, lane_name name) { return &members->lanes[name]; }

span bspi_scratch(team *members, block **holder, size_t kept, size_t needed) {
  return hold_block(members->memory, holder, false, kept, needed);
}

void bspi_team_describe(const team *members, FILE *stream) {
  fprintf(stream, "  processes: %d, %s%s\n  hosts: %d\n  transport: ", members->size,
          members->forked ? "forked" : "MPI ranks", members->crowded ? ", more than cores" : "",
          members->host_count);
  if (!members->between_hosts)
    fputs("shared memory\n", stream);
  else if (members->uses_channel)
    fprintf(stream, "shared memory inside a host, %s between hosts\n",
            members->between_hosts->name);
  else
    fprintf(stream, "%s%s\n", members->between_hosts->name,
            members->here.board ? "" : " (memory cannot be shared)");
  if (members->relay_stages)
    fprintf(stream, "  stages: %d\n  messages: merged up to %zu bytes, eager up to %zu\n",
            members->relay_stages, members->messages.merged, members->messages.eager);
}
