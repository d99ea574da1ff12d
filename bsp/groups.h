/* Groups: while one runs, bspi_ctx is its machine, and the machines around it wait on a stack. */
#ifndef BSP_GROUPS_H
#define BSP_GROUPS_H

#include "bsp/call.h"

#include <stdbool.h>

/* In a group, bsp_begin and its bsp_end enclose a machine of the group's processes, so that a whole
 * SPMD function can run there. Both return false where they have their usual meaning. */
bool bspi_begin_in_group(int nprocs, call_site site);
bool bspi_end_in_group(void);

/* For the end of the section: ends every group that this process is in. */
void bspi_abandon_groups(void);

/* Whether a machine around this group has `address` registered. */
bool bspi_is_registered_outside(const void *address);

/* For reports: follows "process 1", and is empty outside groups. */
typedef struct {
  char text[100];
} group_name;
group_name bspi_name_group(void);

#endif
