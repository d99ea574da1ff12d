#include "bsp/clocks.h"

#include "support/clock.h"

#include <bsp.h>

static uint64_t began, cpu_began, last_dtime;

static double in_seconds(uint64_t nanoseconds) { return (double)nanoseconds / SECOND; }

void bspi_start_clocks(void) {
  cpu_began = read_clock(CLOCK_PROCESS_CPUTIME_ID);
  began = last_dtime = now();
}

/* Before the first section, the clocks count from their first use. */
static uint64_t read_started_clock(clockid_t clock) {
  if (!began) bspi_start_clocks();
  return read_clock(clock);
}

double bsp_time(void) {
  uint64_t time = read_started_clock(CLOCK_MONOTONIC);
  return in_seconds(time - began);
}

double bsp_dtime(void) {
  uint64_t time = read_started_clock(CLOCK_MONOTONIC), previous = last_dtime;
  last_dtime = time;
  return in_seconds(time - previous);
}

double bsp_cputime(void) {
  uint64_t time = read_started_clock(CLOCK_PROCESS_CPUTIME_ID);
  return in_seconds(time - cpu_began);
}
