/* Keeping unread messages over a split, which ends the superstep but drops none. */
#ifndef BSP_UNREAD_H
#define BSP_UNREAD_H

#include "bsp/context.h"

/* Moves their tables out of their senders' reach, and returns the queue as it is there. */
queue bspi_set_unread_aside(void);
/* After the superstep's end: they go before the messages that it has delivered. */
void bspi_put_unread_in_front(queue unread);

#endif
