/* bspx_get_machine, and Oxford's calls for the parameters that bspprobe has saved. */
#include "bsp/machine.h"

#include "bsp/checks.h"
#include "support/fail.h"
#include "support/settings.h"

#include <bspx.h>
#include <limits.h>

/* Oxford's word has 32 bits. */
enum { OXFORD_WORDS_IN_OURS = 2 };

static struct {
  machine_key key;
  bool crowded;
  bool has_parameters; /* they are read at a section's first call that needs them */
  double r, l, bulk_g, n_half;
} machine;

void bspi_note_machine(const team *members) {
  machine.key.processes = bspi_team_size(members);
  machine.key.hosts = bspi_team_hosts(members);
  snprintf(machine.key.host, sizeof machine.key.host, "%s", bspi_settings.host);
  bspi_name_transport(bspi_job_has_ranks() ? bspi_settings.transport : TRANSPORT_AUTO,
                      machine.key.transport, sizeof machine.key.transport);
  machine.crowded = bspi_team_is_crowded(members);
  machine.has_parameters = false;
}

const machine_key *bspi_machine_key(void) { return &machine.key; }

bspx_machine bspx_get_machine(void) {
  enter_section_call("bspx_get_machine", CALLER);
  return (bspx_machine){.host = machine.key.host,
                        .transport = machine.key.transport,
                        .nprocs = machine.key.processes,
                        .hosts = machine.key.hosts,
                        .crowded = machine.crowded};
}

static void need_parameters(const char *name, call_site site) {
  enter_section_call(name, site);
  if (machine.has_parameters) return;
  parameters saved;
  parameters_problem problem;
  parameters_status status = bspi_find_parameters(&machine.key, &saved, &problem);
  if (status != PARAMETERS_READ) bspi_fail("%s", problem.text);
  machine.r = saved.r;
  machine.l = saved.l;
  machine.bulk_g = bulk_g(&saved);
  machine.n_half = saved.n_half;
  machine.has_parameters = true;
}

double bsp_s(void) {
  need_parameters("bsp_s", CALLER);
  return machine.r;
}

double bsp_l(void) {
  need_parameters("bsp_l", CALLER);
  return machine.l * machine.r;
}

double bsp_g(void) {
  need_parameters("bsp_g", CALLER);
  return machine.bulk_g * machine.r / OXFORD_WORDS_IN_OURS;
}

int bsp_nhalf(void) {
  need_parameters("bsp_nhalf", CALLER);
  double rounded = machine.n_half * OXFORD_WORDS_IN_OURS + 0.5;
  if (rounded > INT_MAX) bspi_fail("the saved n_half, %g, does not fit an int.", machine.n_half);
  return (int)rounded;
}
