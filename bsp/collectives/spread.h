/* Getting data to all processes, so that it crosses to each host once. */
#ifndef BSP_COLLECTIVES_SPREAD_H
#define BSP_COLLECTIVES_SPREAD_H

#include "bsp/collectives/rounds.h"

/* `*bytes` matters on `root` only, and is looked up anew after each round. */
void bspi_spread_from(collective *op, int root, const char *const *bytes, char *target,
                      size_t nbytes);

/* Each process has `own`, its part of `target`. The parts lie between op->bounds. */
void bspi_spread_parts(collective *op, const char *own, char *target);

/* A last phase, in which one process on a host may give its `target` to the others there. */
void bspi_hand_round(collective *op, bool has_it, char *target, size_t nbytes);

#endif
