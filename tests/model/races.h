/* Which uses of one process's memory may share a superstep without making the result a matter of
 * timing. */
#ifndef TESTS_MODEL_RACES_H
#define TESTS_MODEL_RACES_H

#include "list.h"
#include "program.h"

typedef enum {
  AT_CALL,     /* by the owner */
  AT_SYNC,     /* buffered transfers, whose order the rules fix */
  BEFORE_SYNC, /* another process's bsp_direct_get */
  FROM_CALL,   /* the caller's end of an hp call */
  ANY_TIME,    /* its other end */
} moment;

typedef struct {
  region bytes;
  moment when;
  bool writes;
} use;

typedef LIST_OF(use) use_list;

/* Two ordered uses never race, and most are such, so they are kept apart. */
typedef struct {
  use_list ordered, unordered;
} use_log;

bool uses_race(use earlier, use later);
bool races_with_log(const use_log *log, use next);
void log_use(use_log *log, use next);

#endif
