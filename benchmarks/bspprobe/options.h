#ifndef BSPPROBE_OPTIONS_H
#define BSPPROBE_OPTIONS_H

#include "benchmarks/bspprobe/probe.h"

typedef struct {
  request asked; /* of each transport */
  int nprocs;    /* 0 for all */
  int transport_count;
  const char *transports[MAX_TRANSPORTS]; /* NULL leaves BSP_TRANSPORT as it is */
  enum { AS_TEXT, AS_JSON, AS_CSV } format;
  const char *page, *shown; /* files, or NULL */
  const char *saved_as;
  bool saves;
} options;

/* Exits after --help and after a mistake. */
options read_options(int argc, char **argv);

/* Prints "bspprobe: ..." and exits with status 2, for a run that cannot be made as asked. */
_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
