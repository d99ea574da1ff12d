/* The machine that the section runs on. */
#ifndef BSP_MACHINE_H
#define BSP_MACHINE_H

#include "mpi_backend/backend.h"
#include "support/parameters.h"

/* When a section opens. */
void bspi_note_machine(const team *members);
/* That of the latest section, also inside a group; the same on all its processes. */
const machine_key *bspi_machine_key(void);

#endif
