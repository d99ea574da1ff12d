#include "mpi_backend/sentinel.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t guarded; /* 0 if there is no sentinel */
static int lifeline;

/* The sentinel is a subshell that kills its parent: a child of ours would block a program that
 * waits for all its children, and a background job would ignore Ctrl-C.
 *
 * After _exit(0) the launcher often reports success, unless it is told to abort. It then drops what
 * it has not yet read, hence the pause. */
#define SCRIPT                                                                                     \
  "(kill -KILL $$; read -r _ && exit; "                                                            \
  "echo 'bsp: process %d was killed by a signal, or left by _exit.' >&2; "                         \
  "sleep 0.1; echo cmd=abort exitcode=1 >&3); :"

void bspi_post_sentinel(int rank) {
  int ends[2];
  const char *connection = getenv("PMI_FD");
  /* Only MPICH's launcher sets both. */
  if (!connection || !getenv("MPI_LOCALRANKID") ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    return;
  char script[sizeof SCRIPT + 16];
  snprintf(script, sizeof script, SCRIPT, rank);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, (int)strtol(connection, NULL, 10), 3);
  pid_t shell;
  if (posix_spawn(&shell, "/bin/sh", &actions, NULL, (char *[]){"sh", "-c", script, NULL},
                  (char *[]){NULL})) {
    close(ends[1]);
  } else {
    guarded = getpid();
    lifeline = ends[1];
    while (waitpid(shell, NULL, 0) < 0 && errno == EINTR) continue;
  }
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
}

void bspi_dismiss_sentinel(void) {
  if (guarded != getpid()) return;
  guarded = 0;
  send(lifeline, "\n", 1, MSG_NOSIGNAL);
  close(lifeline);
}
