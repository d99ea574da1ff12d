/* A call as a line of text, much like C. `m` is the caller's memory. */
#ifndef TESTS_MODEL_SHOW_H
#define TESTS_MODEL_SHOW_H

#include "program.h"

#include <stdio.h>

void show_call(FILE *stream, const call *shown, unsigned nprocs);

#endif
