/* This process's log: the exact sums by site, and the supersteps that it keeps. */
#ifndef BSP_PROFILE_LOG_H
#define BSP_PROFILE_LOG_H

#include "bsp/profile/file.h"

/* Returns the site's number. A full log does without the label, and at last without the name. */
uint32_t bspi_find_site(const open_log *into, site_name name, bool leads);
/* The step's `neighbours` is the duration of the one before.
 * Returns whether it had to make room, which is slow. */
bool bspi_log_step(const open_log *into, const step_record *step, flow out, flow in);
/* Takes back the last bspi_log_step. */
void bspi_unlog_step(const open_log *into, const step_record *step, flow out, flow in);

#endif
