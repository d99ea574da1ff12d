#include "mpi_backend/descriptors.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Opened the wrong way round, so that using the stream fails as before. */
void bspi_reserve_standard_descriptors(void) {
  for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
    if (fcntl(standard, F_GETFD) < 0)
      open("/dev/null", standard == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* A file that is written keeps its common position, so that nobody overwrites another's output. */
static void reopen_if_read_only(DIR *list, const char *name) {
  int shared = (int)strtol(name, NULL, 10), mode = fcntl(shared, F_GETFL);
  struct stat about;
  if (shared <= STDERR_FILENO || (mode & O_ACCMODE) != O_RDONLY || fstat(shared, &about) ||
      !S_ISREG(about.st_mode))
    return;
  off_t position = lseek(shared, 0, SEEK_CUR);
  int own = position < 0 ? -1 : openat(dirfd(list), name, mode & ~O_NOFOLLOW);
  if (own < 0) return;
  if (lseek(own, position, SEEK_SET) == position)
    dup3(own, shared, fcntl(shared, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0);
  close(own);
}

void bspi_separate_inputs(void) {
  close(STDIN_FILENO);
  open("/dev/null", O_RDONLY);
  DIR *list = opendir("/proc/self/fd");
  if (!list) return;
  for (const struct dirent *entry; (entry = readdir(list));)
    reopen_if_read_only(list, entry->d_name);
  closedir(list);
}
