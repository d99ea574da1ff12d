/* Which h-relations a trial times. */
#ifndef BSPPROBE_PLAN_H
#define BSPPROBE_PLAN_H

#include "benchmarks/bspprobe/probe.h"

enum { MAX_CALLS = 1 << 16 }; /* in a superstep */

/* The line is fitted up to `small_h`. Both sizes are powers of two. */
void plan_trial(trial *planned, size_t p, size_t small_h, size_t max_h);

/* The seconds of one such superstep, the same on all processes. */
typedef double stopwatch(const void *context, transfer_kind call, relation traffic);

/* A transport changes its protocol at sizes that it does not tell, and the time jumps there. This
 * finds the jumps, and plans a point close to each on either side. */
void bracket_jumps(trial *planned, size_t p, stopwatch *timer, const void *context);

#endif
