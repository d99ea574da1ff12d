/* Keeping the program's output whole, single and in order. */
#ifndef BSP_OUTPUT_H
#define BSP_OUTPUT_H

#include <stdio.h>
#include <stdio_ext.h>

/* Everything that the C, C++ and Fortran libraries hold back. */
void bspi_flush_output(void);

/* One write a line keeps the lines of several processes apart. */
void bspi_buffer_by_line(void);
void bspi_restore_buffering(void);

static inline void flush_partial_line(void) {
  if (__fpending(stdout)) fflush(stdout);
}

#endif
