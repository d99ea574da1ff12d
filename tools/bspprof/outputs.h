/* The forms in which bspprof shows an analysis. */
#ifndef TOOLS_BSPPROF_OUTPUTS_H
#define TOOLS_BSPPROF_OUTPUTS_H

#include "tools/bspprof/analysis.h"

#include <jansson.h>

/* `about_parameters` says where the predictions come from, or why there are none. */
void print_text(FILE *stream, const analysis *found, const char *about_parameters);
void print_csv(FILE *stream, const analysis *found);
/* In Chrome's trace event format. */
void print_trace(FILE *stream, const analysis *found);
/* What profile.js draws. */
json_t *page_data(const analysis *found, const char *about_parameters);
/* Its timeline, by process. */
json_t *timeline_data(const analysis *found);

#endif
