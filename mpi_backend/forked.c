#include "mpi_backend/forked.h"

#include "mpi_backend/cores.h"
#include "mpi_backend/descriptors.h"
#include "mpi_backend/job.h"
#include "mpi_backend/team.h"
#include "support/fail.h"
#include "support/memory.h"
#include "support/settings.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Shared by the parent and its children. These are rarely used, so sequentially consistent. */
typedef struct {
  _Atomic pid_t os_pid;
  atomic_bool finished; /* with the section, so that it may exit */
} family_member;

static struct {
  int size, rank;
  family_member *members; /* NULL outside a section */
  bool *reaped;
  struct sigaction users_sigchld;
  bool user_blocks_sigchld;
} family;

/* OpenMP's own way to give up its threads, which a child would wait for in vain. */
extern int omp_pause_resource_all(int kind) __attribute__((weak));
enum { OMP_PAUSE_SOFT = 1 };

#define ORPHAN_SIGNAL (SIGRTMAX - 2)

int bspi_forked_rank(void) { return family.rank; }

static bool is_parent(void) { return family.members && family.members[0].os_pid == getpid(); }

static bool is_running(int child) { return family.members[child].os_pid && !family.reaped[child]; }

/* Returns whether it was blocked. */
static bool set_blocked(int number, bool blocked) {
  sigset_t only, former;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(blocked ? SIG_BLOCK : SIG_UNBLOCK, &only, &former);
  return sigismember(&former, number);
}

void bspi_abort_forked(int status) {
  if (is_parent()) {
    signal(SIGCHLD, SIG_DFL);
    for (int child = 1; child < family.size; child++)
      if (is_running(child)) kill(family.members[child].os_pid, SIGKILL);
    for (int child = 1; child < family.size; child++)
      if (is_running(child)) waitpid(family.members[child].os_pid, NULL, 0);
  }
  _exit(status);
}

/* Past stdio, whose locks the interrupted code may hold. */
static __attribute__((format(printf, 1, 2))) void say(const char *format, ...) {
  char line[160];
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  if (write(STDERR_FILENO, line, (size_t)length) < 0) return;
}

static _Noreturn void end_after_death(int child, int how) {
  bool unexplained = bspi_job_try_claim();
  if (!WIFSIGNALED(how)) {
    if (unexplained)
      say("bsp: process %d exited with status %d%s.\n", child, WEXITSTATUS(how),
          family.members[child].finished ? "" : " inside the section");
    bspi_abort_forked(WEXITSTATUS(how) ? WEXITSTATUS(how) : EXIT_FAILURE);
  }
  /* A closed pipe ends a program silently. */
  if (unexplained && WTERMSIG(how) != SIGPIPE)
    say("bsp: process %d was killed by signal %d (%s).\n", child, WTERMSIG(how),
        strsignal(WTERMSIG(how)));
  bspi_abort_forked(128 + WTERMSIG(how));
}

static void reap(int child, int options) {
  int how = 0;
  pid_t ended;
  do ended = waitpid(family.members[child].os_pid, &how, options);
  while (ended < 0 && errno == EINTR);
  if (ended == 0) return;
  family.reaped[child] = true;
  if (how != 0 || !family.members[child].finished) end_after_death(child, how);
}

static void on_sigchld(int number, siginfo_t *about, void *registers) {
  int saved_errno = errno;
  for (int child = 1; is_parent() && child < family.size; child++)
    if (is_running(child)) reap(child, WNOHANG);
  const struct sigaction *users = &family.users_sigchld;
  if (users->sa_flags & SA_SIGINFO)
    users->sa_sigaction(number, about, registers);
  else if (users->sa_handler != SIG_DFL && users->sa_handler != SIG_IGN)
    users->sa_handler(number);
  errno = saved_errno;
}

static void on_orphaned(int number) {
  (void)number;
  if (bspi_job_try_claim()) say("bsp: process 0 has died, so process %d ends too.\n", family.rank);
  _exit(EXIT_FAILURE);
}

static void become_child(int rank) {
  family.rank = rank;
  sigaction(SIGCHLD, &family.users_sigchld, NULL);
  sigaction(ORPHAN_SIGNAL, &(struct sigaction){.sa_handler = on_orphaned}, NULL);
  set_blocked(ORPHAN_SIGNAL, false);
  prctl(PR_SET_PDEATHSIG, ORPHAN_SIGNAL);
  if (getppid() != family.members[0].os_pid) _exit(EXIT_FAILURE);
  /* Where Yama limits who may read our memory, let the parent and its children do so. */
  prctl(PR_SET_PTRACER, getppid());
  bspi_separate_inputs();
}

static void fork_children(void) {
  if (omp_pause_resource_all) omp_pause_resource_all(OMP_PAUSE_SOFT);
  prctl(PR_SET_PTRACER, getpid());
  for (int child = 1; child < family.size; child++) {
    pid_t os_pid = fork();
    if (os_pid < 0)
      bspi_fail("cannot start process %d of %d: %s. Ask for fewer, or raise the limit (ulimit -u).",
                child, family.size, strerror(errno));
    if (os_pid == 0) {
      become_child(child);
      return;
    }
    family.members[child].os_pid = os_pid;
  }
}

static void start_family(int size) {
  size_t nbytes = (size_t)size * sizeof *family.members;
  void *shared = mmap(NULL, nbytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) bspi_out_of_memory(nbytes);
  family.reaped = bspi_allocate((size_t)size, sizeof *family.reaped);
  family.size = size;
  family.members = shared;
  family.members[0].os_pid = getpid();

  family.user_blocks_sigchld = set_blocked(SIGCHLD, true);
  struct sigaction watch = {.sa_sigaction = on_sigchld, .sa_flags = SA_SIGINFO | SA_RESTART};
  sigaction(SIGCHLD, &watch, &family.users_sigchld);
  fork_children();
  set_blocked(SIGCHLD, family.rank != 0 && family.user_blocks_sigchld);
}

/* One exchange tells all whether each may read the next one's memory. */
static void meet(team *members) {
  enum { CANNOT_PEEK = 2 };
  lane *route = &members->lanes[SIDE_LANE];
  bspi_exchange(route, (vote){0});
  for (int rank = 0; rank < members->size; rank++)
    members->here.neighbours[rank].os_pid = family.members[rank].os_pid;
  int next = (members->rank + 1) % members->size, seen = -1;
  bspi_read_process(family.members[next].os_pid, &family.rank, &seen, sizeof seen);
  vote mine = {.flags = seen == next ? 0 : CANNOT_PEEK};
  members->can_peek = !(bspi_exchange(route, mine)->flags & CANNOT_PEEK);
}

team *bspi_team_by_fork(int size) {
  if (size > MAX_FORKED_PROCESSES)
    bspi_fail("%d processes is more than the limit of %d for a bare start. Use bsprun.", size,
              MAX_FORKED_PROCESSES);
  team *members = bspi_allocate(1, sizeof *members);
  *members = (team){.size = size,
                    .here = {.count = size},
                    .host_count = 1,
                    .uses_channel = true,
                    .crowded = size > bspi_usable_cores(),
                    .forked = true,
                    .comm = MPI_COMM_NULL};
  host *here = &members->here;
  here->neighbours = bspi_allocate((size_t)size, sizeof(neighbour));
  for (int rank = 0; rank < size; rank++) here->neighbours[rank].rank = rank;
  bspi_reserve_standard_descriptors();
  here->file = bspi_create_host_file();
  if (here->file < 0 || !bspi_map_host(here))
    bspi_fail("cannot share memory between %d processes: %s. Check ulimit -v, -n and -f, or use "
              "bsprun, which can do without.",
              size, strerror(errno));
  bspi_job_use_board(here->board);

  start_family(size);
  members->rank = here->seat = family.rank;
  bspi_open_team(members);
  meet(members);
  return members;
}

void bspi_join_forked(void) {
  family.members[family.rank].finished = true;
  if (family.rank != 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* the board is about to go */
    return;
  }
  set_blocked(SIGCHLD, family.user_blocks_sigchld);
  sigaction(SIGCHLD, &family.users_sigchld, NULL);
  for (int child = 1; child < family.size; child++)
    if (is_running(child)) reap(child, 0);
  munmap(family.members, (size_t)family.size * sizeof *family.members);
  family.members = NULL;
  free(family.reaped);
}
