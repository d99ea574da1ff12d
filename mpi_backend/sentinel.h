/* MPICH's launcher does not say which rank was killed, and kills the others before they can. So
 * each rank leaves a shell waiting on a pipe, which names the rank if that pipe closes unannounced.
 * The launcher learns of the death only after it, because the shell shares the rank's connection.
 */
#ifndef MPI_BACKEND_SENTINEL_H
#define MPI_BACKEND_SENTINEL_H

/* Does nothing under other launchers, or if there is no shell. */
void bspi_post_sentinel(int rank);
/* Safe in a signal handler. */
void bspi_dismiss_sentinel(void);

#endif
