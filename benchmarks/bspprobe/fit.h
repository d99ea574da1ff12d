#ifndef BSPPROBE_FIT_H
#define BSPPROBE_FIT_H

#include "benchmarks/bspprobe/probe.h"

/* Fills in the figures from the samples. */
void evaluate(survey *found);

/* Of 1 to MAX_ROUNDS samples. */
figure summarise(const double *samples, int count);
double relative_spread(figure measured);
extern const char *const doubt_names[DOUBT_COUNT];

/* Sentences on why an evaluated survey may mislead. */
typedef struct {
  int count;
  const char *texts[6];
} warnings;
warnings warnings_about(const survey *found);

/* What --save stores. */
parameters as_parameters(const survey *found);

#endif
