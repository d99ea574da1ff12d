/* Keeping Fortran's output whole, single and in order.
 *
 * A unit is locked for a whole statement, and one such as PRINT *, f(x) may sync or fail inside f.
 * So a sync never flushes, and any other flush must be able to give up. */
#include "fortran/units.h"

#include "mpi_backend/backend.h"
#include "support/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* CALL FLUSH. It ignores a unit that is not open, and takes NULL for all from 0 up. */
extern void flush_unit(const int *unit) __asm__("_gfortran_flush_i4") __attribute__((weak));

enum { INPUT_UNIT = 5, OUTPUT_UNIT = 6, FIRST_NEW_UNIT = -10, MANY_UNITS = 1024 };

/* libgfortran reads this as it starts, and then writes each record of standard output at once even
 * to a file, as it does to a pipe. */
static const char UNBUFFERED[] = "GFORTRAN_UNBUFFERED_PRECONNECTED";

/* bspfort links the shared library so that this runs first. */
static __attribute__((constructor(101))) void unbuffer_standard_units(void) {
  if (flush_unit) setenv(UNBUFFERED, "y", false);
}

char *bspx_fortran_getenv(const char *name) {
  size_t length = strlen(name);
  for (char **entry = environ; entry && *entry; entry++)
    if (!strncmp(*entry, name, length) && (*entry)[length] == '=') return *entry + length + 1;
  return strcmp(name, UNBUFFERED) ? NULL : "y";
}

static void *flush_units(void *unused) {
  /* NEWUNIT counts down. The units between those and 0 are the library's own, and have no file. */
  for (int unit = FIRST_NEW_UNIT; unit > -MANY_UNITS; unit--) flush_unit(&unit);
  /* The standard units are the likeliest to be locked. */
  for (int unit = 0; unit < MANY_UNITS; unit++)
    if (unit != INPUT_UNIT && unit != OUTPUT_UNIT) flush_unit(&unit);
  flush_unit(&(int){OUTPUT_UNIT});
  /* Another rank may have been stopped for good inside a READ, before bsp_init. */
  if (bspi_job_launched_as() <= 0) flush_unit(NULL);
  return unused;
}

void bspi_flush_fortran_units(void) {
  static pthread_t flusher;
  static bool is_stuck;
  if (!flush_unit || (is_stuck && pthread_tryjoin_np(flusher, NULL))) return;
  is_stuck = false;
  if (pthread_create(&flusher, NULL, flush_units, NULL)) return;
  struct timespec deadline = as_timespec(read_clock(CLOCK_REALTIME) + SECOND);
  is_stuck = pthread_timedjoin_np(flusher, NULL, &deadline);
}
