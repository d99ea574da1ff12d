#include "bsp/output.h"

#include "bsp/file_streams.h"
#include "fortran/units.h"

#include <unistd.h>

/* std::cout has a buffer of its own after sync_with_stdio(false). Weak, so that C programs need no
 * libstdc++. Its first word, the virtual table, is set once it has been constructed. */
extern void *std_cout __asm__("_ZSt4cout") __attribute__((weak));
extern void *flush_ostream(void *stream) __asm__("_ZNSo5flushEv") __attribute__((weak));

static int former_mode;
static char line_buffer[BUFSIZ];

void bspi_flush_output(void) {
  if (flush_ostream && &std_cout && std_cout) flush_ostream(&std_cout);
  bspi_flush_file_streams();
  fflush(NULL);
  bspi_flush_fortran_units();
}

static int mode_of_stdout(void) {
  if (__flbf(stdout)) return _IOLBF;
  if (__fbufsize(stdout) == 1) return _IONBF;
  return !__fbufsize(stdout) && isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF;
}

void bspi_buffer_by_line(void) {
  fflush(stdout);
  former_mode = mode_of_stdout();
  setvbuf(stdout, line_buffer, _IOLBF, sizeof line_buffer);
  /* glibc shows a prompt before it reads from a line-buffered stream, but not from others. */
  if (__fbufsize(stdin) != 1) setvbuf(stdin, NULL, _IOLBF, 0);
}

void bspi_restore_buffering(void) {
  fflush(stdout);
  setvbuf(stdout, former_mode == _IONBF ? NULL : line_buffer, former_mode, sizeof line_buffer);
}
