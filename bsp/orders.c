#include "bsp/orders.h"

#include "bsp/code.h"
#include "bsp/globals/globals.h"
#include "mpi_backend/backend.h"
#include "support/fail.h"
#include "support/settings.h"

typedef struct {
  int64_t nprocs;
  code_place spmd;
  int64_t has_parcel;
} sent_order;

/* The ranks of an MPI program get only what has changed, so none may miss a parcel. */
static bool gets_globals(int rank, int nprocs) {
  return rank < nprocs || (nprocs && bspi_job_has_own_mpi());
}

void bspi_give_order(order given) {
  sent_order sent = {given.nprocs, bspi_code_place((const void *)(uintptr_t)given.spmd),
                     gets_globals(1, given.nprocs) && bspi_settings.globals &&
                         bspi_globals_must_travel()};
  bspi_job_broadcast(&sent, sizeof sent);
  if (sent.has_parcel) bspi_globals_send();
}

order bspi_await_order(void) {
  sent_order sent;
  bspi_job_broadcast(&sent, sizeof sent);
  order given = {(int)sent.nprocs, (spmd_function *)(uintptr_t)bspi_code_address(sent.spmd)};
  if (gets_globals(bspi_job_rank(), given.nprocs)) {
    if (sent.spmd && !given.spmd)
      bspi_fail("the SPMD function lies in a library that only process 0 has loaded. Load it "
                "before the first bsp_init.");
    bspi_globals_receive(sent.has_parcel);
  } else if (sent.has_parcel) {
    bspi_globals_skip();
  }
  return given;
}
