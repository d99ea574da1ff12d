/* Before the first section, every rank has run the program up to bsp_init, and gets what process 0
 * has changed since. Later sections start from a copy of all its globals, as forked processes do,
 * except in an MPI program: its ranks have state of their own, and always get only the changes. */
#include "bsp/globals/globals.h"

#include "bsp/globals/parcel.h"

static void *no_object;
static program_state program = {.object = &no_object};
static bool ranks_own_their_state, send_everything;

bool bspi_program_starts_mpi(void) {
  size_t count = 0;
  const program_module *modules = bspi_modules(&count);
  for (size_t m = 0; m < count; m++)
    if (modules[m].starts_mpi) return true;
  return false;
}

void bspi_globals_at_load(char **arguments) {
  program.arguments = arguments;
  program.at_load = bspi_snapshot_take();
}

void bspi_globals_include(void **object) { program.object = object; }

void bspi_globals_assume_nothing(void) { send_everything = true; }

void bspi_globals_part_ways(bool own_mpi) {
  ranks_own_their_state = own_mpi;
  bspi_baseline_take(&program);
}

void *bspi_globals_pack(size_t *nbytes) {
  *nbytes = 0;
  /* Without bsp_init, the ranks come to the first section by running all that we have. */
  if (!program.baseline.statics && !send_everything) return NULL;
  if (!program.baseline.statics) bspi_baseline_take(&program);
  return bspi_parcel_pack(&program, send_everything, nbytes);
}

void bspi_globals_section_ended(void) {
  if (ranks_own_their_state) {
    bspi_baseline_take(&program);
  } else {
    send_everything = true;
  }
}
