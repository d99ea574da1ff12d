/* The supersteps and the arithmetic that are timed. All of these calls are collective. */
#ifndef BSPPROBE_WORKLOAD_H
#define BSPPROBE_WORKLOAD_H

#include "benchmarks/bspprobe/probe.h"

void open_workload(size_t area_words, size_t most_transfers);
void close_workload(void);

/* Warms up, runs about `repeats` supersteps, and returns the time of one. That is the median over a
 * few stretches, so that an interruption does not count. */
double time_relation(transfer_kind call, relation traffic, int repeats, bool without_sync);
double measure_flop_rate(void);

#endif
