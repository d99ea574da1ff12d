#ifndef BSP_QUEUE_H
#define BSP_QUEUE_H

#include "bsp/context.h"

/* Makes the messages in the tables that arrived the new queue. */
void bspi_open_queue(const delivery *delivered);

static inline size_t messages_left(const queue *inbox) {
  return inbox->left_in_table + inbox->left_in_later_tables;
}

/* Whether `address` may have come from bsp_hpmove in this superstep. */
bool bspi_lies_in_queue(const void *address);

#endif
