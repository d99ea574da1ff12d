#include "bsp/prologue.h"

#include "bsp/globals/globals.h"
#include "bsp/output.h"
#include "bsp/replay.h"
#include "mpi_backend/backend.h"
#include "support/clock.h"
#include "support/fail.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
  bool diverted;
  int real_output;
  int bait[2]; /* the pipe that stands in for standard input */
  int sink;    /* the file that stands in for standard output */
  void (*on_read)(void);
} streams;

enum { LOW_DESCRIPTORS = 256 };
static int placeholders[LOW_DESCRIPTORS], nplaceholders;

#define READ_SIGNAL (SIGRTMAX - 3)

static int checked(int result) {
  if (result < 0) bspi_fail("cannot set up standard input and output: %s.", strerror(errno));
  return result;
}

/* bsprun passes it past a launcher that cannot be trusted with it. */
static void adopt_real_input(int rank) {
  const char *number = getenv("BSP_STDIN_FD");
  int descriptor = number ? (int)strtol(number, NULL, 10) : 0;
  unsetenv("BSP_STDIN_FD");
  if (descriptor <= STDERR_FILENO) return;
  if (rank == 0) checked(dup2(descriptor, STDIN_FILENO));
  close(descriptor);
}

static int set_aside(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 3); }

static void on_bait_taken(int number) {
  (void)number;
  if (bspi_job_has_own_mpi()) {
    bspi_end_prologue();
  } else {
    streams.on_read();
  }
}

/* Reading from a full pipe signals its writer before the read returns. That catches stdio, C++
 * streams, Fortran and read(2) alike, at a point where the C library holds no lock but stdin's. */
static void lay_bait(void) {
  checked(pipe2(streams.bait, O_CLOEXEC));
  int writer = streams.bait[1];
  checked(fcntl(writer, F_SETPIPE_SZ, 1));
  checked((int)write(writer, "\n", 1));
  struct sigaction taken = {.sa_handler = on_bait_taken, .sa_flags = SA_NODEFER};
  checked(sigaction(READ_SIGNAL, &taken, NULL));
  checked(fcntl(writer, F_SETSIG, READ_SIGNAL));
  checked(fcntl(writer, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, gettid()}));
  checked(fcntl(writer, F_SETFL, O_ASYNC));
  checked(dup2(streams.bait[0], STDIN_FILENO));
}

static bool another_thread_runs(void) {
  glob_t threads;
  int running = 0;
  if (glob("/proc/self/task/*/stat", GLOB_NOSORT, NULL, &threads)) return false;
  for (size_t i = 0; i < threads.gl_pathc; i++) {
    char line[128] = "";
    int file = open(threads.gl_pathv[i], O_RDONLY | O_CLOEXEC);
    const char *name_end = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
    running += name_end && (name_end[2] == 'R' || name_end[2] == 'D');
    close(file);
  }
  globfree(&threads);
  return running > 1;
}

/* As it is loaded, UCX 1.18 starts a thread that opens a socket and closes it again. */
static void let_threads_settle(void) {
  uint64_t deadline = now() + 100 * MILLISECOND;
  while (another_thread_runs() && now() < deadline) sleep_for(200 * MICROSECOND);
}

/* Ranks inherit different descriptors. With all low numbers taken, a file that each of them opens
 * gets the same number on all, so process 0's copy of that number is right everywhere. */
static void level_descriptors(void) {
  int limit = (int)smaller(LOW_DESCRIPTORS, (size_t)sysconf(_SC_OPEN_MAX) / 4);
  int next = memfd_create("bsp-placeholder", MFD_CLOEXEC);
  for (; next > STDERR_FILENO && next < limit; next = set_aside(next))
    placeholders[nplaceholders++] = next;
  if (next >= 0) close(next);
}

static void mute_output(void) {
  streams.real_output = set_aside(STDOUT_FILENO);
  streams.sink = checked(memfd_create("bsp-stdout", MFD_CLOEXEC));
  checked(dup2(streams.sink, STDOUT_FILENO));
  streams.diverted = true;
}

void bspi_begin_prologue(char **arguments, void (*on_read)(void)) {
  int rank = bspi_job_launched_as();
  if (rank < 0) return;
  let_threads_settle();
  adopt_real_input(rank);
  bspi_buffer_by_line();
  bspi_globals_at_load(arguments);
  if (bspi_job_has_own_mpi() || bspi_program_starts_mpi()) return;
  if (bspi_program_lacks_init()) bspi_prepare_replay(rank == 0);
  if (rank != 0) {
    streams.on_read = on_read;
    lay_bait();
    mute_output();
  }
  level_descriptors();
}

void bspi_resume_prologue(int input) {
  streams.bait[0] = input;
  streams.bait[1] = -1;
  checked(dup2(input, STDIN_FILENO));
  mute_output();
  level_descriptors();
}

/* Unless the program has put something else there, as freopen does. */
static void put_back(int standard, int stand_in, int replacement) {
  struct stat current, ours;
  if (fstat(standard, &current) == 0 && fstat(stand_in, &ours) == 0 &&
      current.st_dev == ours.st_dev && current.st_ino == ours.st_ino)
    dup2(replacement, standard);
  close(replacement);
}

static void replay_output(void) {
  char text[BUFSIZ];
  ssize_t length = 0;
  for (off_t done = 0; (length = pread(streams.sink, text, sizeof text, done)) > 0; done += length)
    fwrite(text, 1, (size_t)length, stdout);
  fflush(stdout);
}

void bspi_end_prologue(void) {
  while (nplaceholders) close(placeholders[--nplaceholders]);
  if (!streams.diverted) return;
  streams.diverted = false;
  bspi_flush_output();
  put_back(STDOUT_FILENO, streams.sink, streams.real_output);
  /* The program has started MPI in a way that could not be foreseen, so its ranks do speak. */
  if (bspi_job_has_own_mpi()) replay_output();
  close(streams.sink);

  if (streams.bait[1] >= 0) {
    close(streams.bait[1]);
  } else {
    __fpurge(stdin); /* what is left of the replay is process 0's to read */
  }
  put_back(STDIN_FILENO, streams.bait[0], open("/dev/null", O_RDONLY));
  close(streams.bait[0]);
}
