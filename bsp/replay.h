/* Without bsp_init, a rank can come to bsp_begin only by running main, reads of standard input
 * included. So process 0 records what it reads there, and the other ranks read that again. */
#ifndef BSP_REPLAY_H
#define BSP_REPLAY_H

#include <stdbool.h>
#include <stddef.h>

/* On every rank, before the program first reads. */
void bspi_prepare_replay(bool records);

/* Ends the recording. What it holds is dropped, unless `keep`. */
void bspi_stop_recording(bool keep);

/* Collective. On a rank that was stopped in a read through stdio, makes that read and later ones
 * give what process 0 has kept, and returns a descriptor to put on standard input; otherwise -1.
 * `offered` says whether process 0 had anything. */
int bspi_share_recording(bool *offered);

#endif
