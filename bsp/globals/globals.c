/* A section starts from a copy of process 0's globals, as forked processes do. In the first, a rank
 * keeps what it has set since asking for its pid, unless process 0 has changed that after bsp_init.
 * The ranks of an MPI program have state of their own, and always get only the changes. */
#include "bsp/globals/globals.h"

#include "bsp/globals/blanks.h"
#include "bsp/globals/own.h"
#include "bsp/globals/parcel.h"
#include "mpi_backend/backend.h"
#include "support/settings.h"

static void *no_object;
static program_state program = {.object = &no_object};
static parcel_scope scope = PARCEL_FIRST;
static bool noted, parted, ranks_touched;

bool bspi_program_starts_mpi(void) {
  size_t count = 0;
  const program_module *modules = bspi_modules(&count);
  for (size_t m = 0; m < count; m++)
    if (modules[m].starts_mpi) return true;
  return false;
}

bool bspi_program_lacks_init(void) {
  size_t count = 0;
  const program_module *modules = bspi_modules(&count);
  for (size_t m = 0; m < count; m++)
    if (modules[m].may_init) return false;
  return true;
}

void bspi_globals_at_load(char **arguments) {
  program.arguments = arguments;
  program.at_load = bspi_snapshot_take();
}

void bspi_globals_include(void **object) { program.object = object; }

void bspi_globals_pid_asked(void) {
  if (parted || !program.at_load || bspi_job_has_own_mpi()) return;
  if (program.at_pid || program.baseline.statics) return;
  if (bspi_job_launched_as() == 0) {
    program.at_pid = bspi_snapshot_take();
  } else {
    bspi_baseline_take(&program);
  }
  if (bspi_job_launched_as() <= SPOKESMAN) bspi_note_heap_contents();
}

void bspi_globals_end_prologue(prologue_end end) {
  if (noted || end == STOPPED_SHORT || bspi_job_launched_as() <= 0 || bspi_job_has_own_mpi())
    return;
  noted = true;
  bspi_note_own_state(&program, bspi_job_launched_as(), end == AT_BEGIN);
}

void bspi_globals_part_ways(prologue_end end, bool some_stay_behind) {
  bool wanted = bspi_settings.globals;
  parted = true;
  if (!program.at_load) bspi_globals_at_load(NULL);
  if (bspi_job_has_own_mpi()) {
    scope = PARCEL_CHANGES;
  } else if (some_stay_behind) {
    scope = PARCEL_EVERYTHING;
  } else {
    ranks_touched = bspi_job_any(wanted && !bspi_untouched(&program));
    if (end == AT_BEGIN) scope = PARCEL_WITHOUT_INIT;
  }
  if (bspi_job_rank() == 0 && wanted && end != STOPPED_SHORT) bspi_baseline_take(&program);
}

bool bspi_globals_must_travel(void) {
  return scope == PARCEL_EVERYTHING || ranks_touched || !bspi_untouched(&program) ||
         bspi_snapshot_differs_anywhere(program.baseline.statics);
}

void bspi_globals_send(void) { bspi_parcel_send(&program, scope); }

void bspi_globals_receive(bool sent) {
  if (sent) bspi_parcel_receive(&program);
  bspi_forget_own_state();
}

void bspi_globals_skip(void) { bspi_parcel_skip(); }

void bspi_globals_section_ended(void) {
  if (scope != PARCEL_CHANGES) {
    scope = PARCEL_EVERYTHING;
  } else if (program.baseline.statics) {
    bspi_baseline_take(&program);
  }
}
