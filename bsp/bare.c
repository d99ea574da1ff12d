#include "bsp/bare.h"

#include "bsp/output.h"

#include <stdlib.h>
#include <unistd.h>

static pid_t os_pid; /* so that a child of the program's own is not taken for this process */
static bool is_follower;

static void on_program_exit(int status, void *unused) {
  (void)unused;
  if (getpid() != os_pid) return;
  bspi_end_at_exit(status);
  if (!is_follower) return;
  /* The exit handlers that a follower inherits are process 0's, and must run once. */
  bspi_flush_output();
  _exit(EXIT_SUCCESS);
}

team *bspi_fork_followers(int nprocs, spmd_function *spmd) {
  bspi_flush_output();
  bspi_buffer_by_line();
  team *members = bspi_team_by_fork(nprocs);
  is_follower = bspi_team_rank(members) != 0;
  if (is_follower || !os_pid) on_exit(on_program_exit, NULL);
  os_pid = getpid();
  if (!is_follower) return members;
  __fpurge(stdin); /* what process 0 has read ahead is its own */
  if (!spmd) return members;
  bspi_enter_from_top(members, spmd);
  exit(EXIT_SUCCESS);
}

void bspi_leave_bare_section(void) {
  if (is_follower) exit(EXIT_SUCCESS);
  bspi_restore_buffering();
}
