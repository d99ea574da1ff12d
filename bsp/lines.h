/* From a return address to the user's source line. */
#ifndef BSP_LINES_H
#define BSP_LINES_H

#include "bsp/code.h"

#include <stdbool.h>

typedef struct {
  char text[200]; /* "sieve.c:41"; without debug information "main+0x1d", or "sieve+0x11d5" */
  bool is_line;
  bool is_foreign; /* the debug information shows that it is our code, or the system's */
} source_line;

/* Slow: for reports. */
source_line bspi_line(const void *return_address);

/* Whether two calls are known to stand on different lines. Inlining and unrolling give one line
 * several addresses, so without debug information that is never known. */
bool bspi_lines_differ(const void *return_address, const void *other);

/* An address only, but with no need for a sound heap. */
source_line bspi_rough_line(const void *return_address);

/* Whether the code lies in a shared library whose name starts with one of a list that ends in NULL.
 */
bool bspi_is_in_library(const void *address, const char *const *names);
/* Whether it lies in ours, in MPI's or in one of the system's. */
bool bspi_is_in_foreign_module(const void *address);

static inline source_line line_of(code_place place) { return bspi_line(bspi_code_address(place)); }

#endif
