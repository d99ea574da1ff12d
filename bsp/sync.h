#ifndef BSP_SYNC_H
#define BSP_SYNC_H

#include <stdint.h>

/* Meets the others for the last time, and delivers nothing. Returns the OR of all `flags`. */
uint16_t bspi_end_last_superstep(uint16_t flags);

#endif
