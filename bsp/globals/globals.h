/* Under a launcher only process 0 runs the sequential part of a program, yet programs written for
 * threads read its globals on every process. These calls carry them over. */
#ifndef BSP_GLOBALS_GLOBALS_H
#define BSP_GLOBALS_GLOBALS_H

#include <stdbool.h>

/* Whether the program's own code calls MPI_Init. */
bool bspi_program_starts_mpi(void);
/* Whether it surely never calls bsp_init. */
bool bspi_program_lacks_init(void);

/* On every rank, before the program's constructors run. */
void bspi_globals_at_load(char **arguments);

/* Carries the polymorphic C++ object that `*object` points to, as if that were a global. */
void bspi_globals_include(void **object);

/* Outside a section: from here on, the globals of the ranks may differ on purpose. */
void bspi_globals_pid_asked(void);

/* Where a rank stops running the sequential part. */
typedef enum { AT_INIT, AT_BEGIN, STOPPED_SHORT } prologue_end;

/* On every rank there: the first before MPI starts; the second after it, and collectively. */
void bspi_globals_end_prologue(prologue_end end);
void bspi_globals_part_ways(prologue_end end, bool some_stay_behind);

/* On rank 0 at each bsp_begin: whether the others lack anything, and if so, sending it. */
bool bspi_globals_must_travel(void);
void bspi_globals_send(void);

/* On the other ranks: those that enter the section, and those that do not. */
void bspi_globals_receive(bool sent);
void bspi_globals_skip(void);

/* On every rank when a section ends. */
void bspi_globals_section_ended(void);

/* For the crash handler: if `address` came from a pointer that could not be carried, the sentence
 * that names the variable and the cures; otherwise NULL. */
const char *bspi_globals_explain(const void *address);

#endif
