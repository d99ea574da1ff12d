/* BSP_CHECK's findings, and the checks of transfers that AddressSanitizer cannot see. */
#ifndef BSP_CHECKER_CHECKER_H
#define BSP_CHECKER_CHECKER_H

#include "bsp/context.h"
#include "support/parameters.h"

/* NULL if there is nothing to check in this run. */
checker *bspi_open_checker(void);
void bspi_close_checker(void);

/* See observe.h. */
void bspi_check_transfer(transfer_kind kind, int pid, const void *local, size_t nbytes);
uint16_t bspi_check_departure(void);
void bspi_check_arrival(const delivery *tables);
void bspi_check_writes(const delivery *tables, const delivery *replies, const char *own_reply);
void bspi_check_end(const delivery *met);

/* The queue's first message has `size` bytes, and bsp_move is about to take fewer. */
void bspi_check_short_move(size_t size, size_t taken);

#endif
