/* From a return address to the user's source line. */
#ifndef BSP_LINES_H
#define BSP_LINES_H

#include "bsp/code.h"

#include <stdbool.h>

typedef struct {
  char text[200]; /* "sieve.c:41"; without debug information "main+0x1d", or "sieve+0x11d5" */
  bool is_line;
} source_line;

/* Slow: for reports. */
source_line bspi_line(const void *return_address);

static inline source_line line_of(code_place place) { return bspi_line(bspi_code_address(place)); }

#endif
