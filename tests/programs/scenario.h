/* A test program is a set of scenarios, one of which its first argument names. */
#ifndef TESTS_PROGRAMS_SCENARIO_H
#define TESTS_PROGRAMS_SCENARIO_H

#include <bsp.h>
#include <string.h>
#include <time.h>

typedef struct {
  const char *name;
  void (*play)(void);
} Scenario;

#define SCENARIO(function)                                                                         \
  { #function, function }

/* The list ends with a null name. */
static inline void play(const Scenario *scenarios, int argc, char **argv) {
  while (scenarios->name && (argc < 2 || strcmp(scenarios->name, argv[1]) != 0)) scenarios++;
  if (!scenarios->name) bsp_abort("no such scenario\n");
  scenarios->play();
}

#define EXPECT(condition)                                                                          \
  ((condition) ? (void)0 : bsp_abort("line %d expected %s\n", __LINE__, #condition))

static inline void pause_ms(long milliseconds) {
  nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

#endif
