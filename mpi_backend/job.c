/* Sends each question about the job to the ranks or to the forked processes. */
#include "mpi_backend/job.h"

#include "mpi_backend/cores.h"
#include "mpi_backend/forked.h"
#include "mpi_backend/launcher.h"
#include "mpi_backend/ranks.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/settings.h"

static board *claims;

bool bspi_job_has_ranks(void) { return bspi_find_launcher() || bspi_mpi_is_running(); }

int bspi_job_size(void) {
  if (bspi_job_has_ranks()) return bspi_world().size;
  int asked = bspi_nprocs_setting();
  return asked ? asked : (int)smaller((size_t)bspi_usable_cores(), MAX_FORKED_PROCESSES);
}

int bspi_job_rank(void) { return bspi_job_has_ranks() ? bspi_world().rank : bspi_forked_rank(); }

int bspi_job_launched_as(void) { return bspi_find_launcher() ? bspi_find_launcher()->rank : -1; }

void bspi_job_use_board(board *shared) {
  claims = shared;
  bspi_share_yield_ban(shared ? &shared->ban : NULL);
}

/* Relaxed: the claim guards no other memory. */
bool bspi_job_try_claim(void) {
  return !claims || !atomic_exchange_explicit(&claims->report_claimed, true, memory_order_relaxed);
}

bool bspi_job_claim_report(void) {
  /* With no shared memory, rank 0 gets a head start: if it has the same to say, it ends us. */
  if (!claims && bspi_rank_so_far() != 0) sleep_for(2 * SECOND);
  return bspi_job_try_claim();
}

void bspi_job_announce_death(void) {
  if (bspi_job_has_ranks()) bspi_take_leave_of_launcher();
}

void bspi_job_abort(int status) {
  bspi_job_try_claim();
  if (bspi_job_has_ranks()) bspi_abort_ranks(status);
  bspi_abort_forked(status);
}
