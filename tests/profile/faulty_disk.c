/* Linked into a program, makes the profile's calls do what their man pages allow: be interrupted,
 * write less than was asked, and fail to reach the server. With DISK_IS_FULL there is no room. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int posix_fallocate(int file, off_t offset, off_t length) {
  static int calls;
  if (getenv("DISK_IS_FULL")) return ENOSPC;
  if (++calls % 2) return EINTR;
  return fallocate(file, 0, offset, length) && errno != EOPNOTSUPP ? errno : 0;
}

ssize_t pwrite(int file, const void *bytes, size_t nbytes, off_t offset) {
  static int calls;
  if (++calls % 2) return errno = EINTR, -1;
  return syscall(SYS_pwrite64, file, bytes, (nbytes + 1) / 2, offset);
}

int msync(void *address, size_t length, int flags) {
  (void)address, (void)length, (void)flags;
  return errno = EIO, -1;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
