#ifndef BSP_PUTS_H
#define BSP_PUTS_H

#include "bsp/context.h"

/* Offers the sources of this superstep's unbuffered puts to their receivers. */
void bspi_lend_put_sources(void);
/* By ascending source, and in call order within one source. */
void bspi_write_puts(const delivery *delivered);

#endif
