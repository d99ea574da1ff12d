/* The open files that a bare start's processes inherit. */
#ifndef MPI_BACKEND_DESCRIPTORS_H
#define MPI_BACKEND_DESCRIPTORS_H

/* Keeps our own files out of the place of a standard stream that is closed. */
void bspi_reserve_standard_descriptors(void);

/* In a child, before its parent reads on: makes standard input empty, and gives each file that is
 * open for reading a position of its own. Ranks have the same. */
void bspi_separate_inputs(void);

#endif
