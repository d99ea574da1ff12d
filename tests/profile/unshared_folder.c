/* Linked into a program, this hides profiles from all but process 0, as a host does that does not
 * share their folder. */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <bsp.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int open(const char *path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
  va_end(arguments);
  if (!strstr(path, ".prof") || bsp_pid() == 0) return openat(AT_FDCWD, path, flags, mode);
  errno = ENOENT;
  return -1;
}
