/* What a rank other than 0 has set up for itself, and the first parcel must not destroy. */
#ifndef BSP_GLOBALS_OWN_H
#define BSP_GLOBALS_OWN_H

#include "bsp/globals/changes.h"

/* The rank that warns for all. */
enum { SPOKESMAN = 1 };

/* Before MPI starts, which would take over blocks that the program has freed. The baseline, if
 * there is one, is from when the rank asked for its pid. `goes_on` says that it has no bsp_init,
 * and so returns to its local variables. */
void bspi_note_own_state(program_state *program, int pid, bool goes_on);

/* What has arrived does not depend on the pid, so it may replace a 0. */
void bspi_accept_values_so_far(void);

/* Puts back the variables that may depend on the pid. */
void bspi_restore_own_variables(int nprocs);

/* Process 0 has data behind this variable. Warns if the rank keeps a blank block instead. */
void bspi_compare_filled(const char *name);

/* Whether a local variable may point into this block, so that it must be filled, not replaced. */
bool bspi_claim_pinned_block(address_range block);

void bspi_forget_own_state(void);

#endif
