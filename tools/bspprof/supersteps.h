/* Joins the processes' records of each superstep, and puts them on one clock. */
#ifndef TOOLS_BSPPROF_SUPERSTEPS_H
#define TOOLS_BSPPROF_SUPERSTEPS_H

#include "tools/bspprof/analysis.h"

typedef struct {
  size_t row; /* that of its pid 0: the others may have synced on other lines */
  cost taken;
  double weight;
  const step_record *leader; /* the record of its pid 0 */
  size_t slowest;
} superstep;

/* Sets the two transfer times of `count` equal supersteps, from the sums of their h. */
void predict_transfer(cost *taken, machines both, transfer_kind kind, double count);

/* Completes `found->processes`, whose `row_of_site` must be set. Release the result with free. */
superstep *join_supersteps(analysis *found, size_t *count);

#endif
