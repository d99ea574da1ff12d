/* A get waits as a wish in its caller's private list for the owner. The sync sends the requests,
 * and the reply holds the results in the same order, with nothing between them. */
#ifndef BSP_GETS_H
#define BSP_GETS_H

#include "bsp/context.h"

/* Returns their size. */
uint64_t bspi_write_requests(const writer *wishes, char *requests);

/* Reads what the others ask for, into tables on the side lane. Returns the reply to oneself. */
const char *bspi_serve_gets(const delivery *delivered);
/* By ascending owner, and in call order within one owner. `replies` may be NULL. */
void bspi_write_get_results(const delivery *replies, const char *own_reply);

#endif
