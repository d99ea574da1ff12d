/* Under a launcher every rank runs main up to bsp_init, but only process 0 has the user. */
#ifndef BSP_PROLOGUE_H
#define BSP_PROLOGUE_H

#include <stdbool.h>

/* Before the program's constructors. Gives process 0 the real standard input. On other ranks, mutes
 * standard output, and makes a read of standard input call `on_read`, which returns only after
 * bspi_resume_prologue. */
void bspi_begin_prologue(char **arguments, void (*on_read)(void));

/* Mutes standard output again, and reads on from the descriptor `input`. */
void bspi_resume_prologue(int input);

/* Gives standard output back. From here on, standard input is empty on ranks other than 0. */
void bspi_end_prologue(void);

#endif
