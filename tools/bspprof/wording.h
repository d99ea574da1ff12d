/* The analysis in plain words, for the terminal and the page alike. Release texts with free. */
#ifndef TOOLS_BSPPROF_WORDING_H
#define TOOLS_BSPPROF_WORDING_H

#include "tools/bspprof/analysis.h"

/* Such as: sort.c:41 bspx_allreduce "pivots" in groups of 2 */
char *describe_site(const site_name *name);
/* The program, its processes, supersteps and time. */
char *describe_run(const analysis *found);
/* What dominates the run, and then the lines that lose the most. */
sentences find_verdicts(const analysis *found);
/* What the figures rest on. */
sentences find_notes(const analysis *found, const char *about_parameters);

#endif
