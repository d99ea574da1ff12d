/* Addresses of code, in a form that means the same on every process wherever it was loaded. */
#ifndef BSP_CODE_H
#define BSP_CODE_H

#include <stdint.h>

typedef uint64_t code_place; /* 0 for none */

code_place bspi_code_place(const void *address);
/* NULL if this process has not loaded that code. */
const void *bspi_code_address(code_place place);

#endif
