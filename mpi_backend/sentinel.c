#include "mpi_backend/sentinel.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t sentinel;
static int lifeline;

void bspi_post_sentinel(int rank) {
  int ends[2];
  const char *connection = getenv("PMI_FD");
  /* Only MPICH's launcher sets both. */
  if (!connection || !getenv("MPI_LOCALRANKID") || pipe2(ends, O_CLOEXEC)) return;
  /* After _exit(0) the launcher often reports success, unless it is told to abort. It then drops
   * what it has not yet read, hence the pause. */
  char script[200];
  snprintf(script, sizeof script,
           "read -r _; echo 'bsp: process %d was killed by a signal, or left by _exit.' >&2; "
           "sleep 0.1; echo cmd=abort exitcode=1 >&3",
           rank);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, (int)strtol(connection, NULL, 10), 3);
  if (posix_spawn(&sentinel, "/bin/sh", &actions, NULL, (char *[]){"sh", "-c", script, NULL},
                  (char *[]){NULL})) {
    sentinel = 0;
    close(ends[1]);
  }
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  lifeline = ends[1];
}

void bspi_dismiss_sentinel(void) {
  if (!sentinel) return;
  /* In a child of the program's own, there is no such child. */
  if (waitpid(sentinel, NULL, WNOHANG) == 0 && !kill(sentinel, SIGKILL)) waitpid(sentinel, NULL, 0);
  close(lifeline);
  sentinel = 0;
}
