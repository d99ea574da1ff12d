#include "bsp/output.h"

#include "bsp/file_streams.h"
#include "fortran/units.h"

#include <unistd.h>

/* These streams have buffers of their own after sync_with_stdio(false). Weak, so that C programs
 * need no libstdc++. */
#define FROM_LIBSTDCXX(name) __asm__(name) __attribute__((weak))
extern void *std_cout FROM_LIBSTDCXX("_ZSt4cout"), *std_clog FROM_LIBSTDCXX("_ZSt4clog");
extern void *std_wcout FROM_LIBSTDCXX("_ZSt5wcout"), *std_wclog FROM_LIBSTDCXX("_ZSt5wclog");
extern void *flush_narrow(void *stream) FROM_LIBSTDCXX("_ZNSo5flushEv");
extern void *flush_wide(void *stream)
    FROM_LIBSTDCXX("_ZNSt13basic_ostreamIwSt11char_traitsIwEE5flushEv");

static int former_mode;
static char line_buffer[BUFSIZ];

/* A stream's first word, the virtual table, is set once it has been constructed. */
static void flush_standard_stream(void *(*flush)(void *), void **stream) {
  if (flush && stream && *stream) flush((void *)stream);
}

void bspi_flush_output(void) {
  flush_standard_stream(flush_narrow, &std_cout);
  flush_standard_stream(flush_narrow, &std_clog);
  flush_standard_stream(flush_wide, &std_wcout);
  flush_standard_stream(flush_wide, &std_wclog);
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
