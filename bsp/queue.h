#ifndef BSP_QUEUE_H
#define BSP_QUEUE_H

#include "bsp/context.h"

/* Makes the messages in the tables that arrived the new queue. */
void bspi_open_queue(const delivery *delivered);

/* Whether `address` may have come from bsp_hpmove in this superstep. */
bool bspi_lies_in_queue(const void *address);

#endif
