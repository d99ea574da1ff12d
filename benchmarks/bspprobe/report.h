/* Evaluated surveys, for people and for programs. */
#ifndef BSPPROBE_REPORT_H
#define BSPPROBE_REPORT_H

#include "benchmarks/bspprobe/probe.h"

/* text.c */
void print_tables(const survey *surveys, int count);
void print_csv(const survey *surveys, int count);
void print_parameters(const parameters *machine);

/* json.c. Each returns NULL, or why it failed. */
const char *print_json(const survey *surveys, int count);
const char *write_plots(const char *path, const survey *surveys, int count);

#endif
