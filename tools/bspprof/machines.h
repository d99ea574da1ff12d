/* Which parameters explain a run, and which predict it. */
#ifndef TOOLS_BSPPROF_MACHINES_H
#define TOOLS_BSPPROF_MACHINES_H

#include "tools/bspprof/analysis.h"

/* The arguments of --params, -g and -l, or NULL. */
typedef struct {
  const char *params, *g, *l;
} other_machine;

/* The result points to static memory. `*about` says what predicts, or why nothing does; release it
 * with free. */
machines choose_machines(other_machine asked, const profile_head *head, char **about);

#endif
