#include "benchmarks/bspprobe/progress.h"

#include <bsp.h>
#include <stdbool.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, LINE_WIDTH = 72 };

/* A launcher puts a pipe between us and the terminal, so bsprun tells us. */
static bool is_watched(void) {
  return bsp_pid() == 0 && (isatty(STDERR_FILENO) || getenv("BSP_STDERR_IS_TERMINAL"));
}

void show_progress(const char *transport, const char *activity, double share) {
  if (!is_watched()) return;
  char bar[BAR_WIDTH + 1] = "";
  for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < share * BAR_WIDTH ? '#' : '.';
  fprintf(stderr, "\r[%s] %s: %-12s", bar, transport, activity);
  fflush(stderr);
}

void clear_progress(void) {
  if (!is_watched()) return;
  fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
  fflush(stderr);
}
