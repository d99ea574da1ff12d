/* Random programs. The same recipe always gives the same program. */
#ifndef TESTS_MODEL_GENERATE_H
#define TESTS_MODEL_GENERATE_H

#include "machine.h"

typedef struct {
  uint64_t seed;
  unsigned nprocs, supersteps;
  uint32_t largest; /* transfer, in bytes */
  bool direct_gets; /* which need all memory within reach */
} recipe;

program generate(recipe chosen);

#endif
