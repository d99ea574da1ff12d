/* A thread in each process watches its progress, so it does not matter what the process is stuck
 * in, and the report needs no help from MPI. Each host reports on its own processes. */
#include "bsp/timeout.h"

#include "bsp/lines.h"
#include "bsp/report.h"
#include "bsp/stack.h"
#include "support/clock.h"
#include "support/fail.h"
#include "support/memory.h"
#include "support/settings.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TICK (50 * MILLISECOND)
#define TIME_TO_HALT (300 * MILLISECOND)
#define TIME_TO_ANSWER (1500 * MILLISECOND)
#define TIME_FOR_ALL_HOSTS (2 * SECOND)
#define HALT_SIGNAL (SIGRTMAX - 3)

_Atomic uint64_t bspi_progress;

static struct {
  team *section; /* NULL unless the thread runs */
  pthread_t thread, watched;
  sem_t dismissed, halted;
  call_stack stack; /* of the watched thread, once halted */
} dog;

static bool wait_for(sem_t *event, uint64_t duration) {
  struct timespec deadline = as_timespec(now() + duration);
  int failed;
  do failed = sem_clockwait(event, CLOCK_MONOTONIC, &deadline);
  while (failed && errno == EINTR);
  return !failed;
}

static void halt(int number) {
  (void)number;
  bspi_record_stack(&dog.stack);
  sem_post(&dog.halted);
  for (;;) pause();
}

static void find_whereabouts(char note[NOTE_BYTES]) {
  sigaction(HALT_SIGNAL, &(struct sigaction){.sa_handler = halt}, NULL);
  pthread_kill(dog.watched, HALT_SIGNAL);
  bool halted = wait_for(&dog.halted, TIME_TO_HALT);
  bool waits = bspi_progress % 2;
  call_site site = waits ? bspi_call.site : NULL;
  if (!site && halted && (!waits || !strcmp(bspi_call.name, "exit")))
    site = bspi_users_frame(&dog.stack);
  snprintf(note, NOTE_BYTES, "%s%s%s%s", waits ? "waiting in " : "not arrived, still busy",
           waits ? bspi_call.name : "", site ? " at " : "", site ? bspi_line(site).text : "");
}

static bool all_have_answered(void) {
  for (int pid = 0; pid < bspi_team_size(dog.section); pid++) {
    const char *note = bspi_read_note(dog.section, pid);
    if (note && !*note) return false;
  }
  return true;
}

static bool are_same(const char *note, const char *other) { return other && !strcmp(note, other); }

/* As "processes 0, 2-5". Takes them out of `notes`. */
static void print_alike(FILE *stream, const char **notes, int first, int nprocs) {
  const char *note = notes[first];
  int count = 0;
  for (int pid = first; pid < nprocs; pid++) count += are_same(note, notes[pid]);
  fprintf(stream, "\n  process%s ", count > 1 ? "es" : "");
  for (int pid = first; pid < nprocs; pid++) {
    if (!are_same(note, notes[pid])) continue;
    int start = pid;
    for (notes[pid] = NULL; pid + 1 < nprocs && are_same(note, notes[pid + 1]);)
      notes[++pid] = NULL;
    fprintf(stream, "%s%d", start == first ? "" : ", ", start);
    if (pid > start) fprintf(stream, "%s%d", pid > start + 1 ? "-" : ", ", pid);
  }
  fprintf(stream, ": %s", *note ? note : "no answer; stopped, or not yet in the section");
}

/* Returns whether some processes are out of reach. */
static bool report(const char *own_note) {
  int nprocs = bspi_team_size(dog.section);
  const char **notes = bspi_allocate((size_t)nprocs, sizeof *notes);
  bool is_partial = false;
  for (int pid = 0; pid < nprocs; pid++) {
    notes[pid] = pid == bspi_team_rank(dog.section) ? own_note : bspi_read_note(dog.section, pid);
    is_partial |= !notes[pid];
  }
  char *text;
  size_t length;
  FILE *stream = open_memstream(&text, &length);
  if (!stream) bspi_out_of_memory(BUFSIZ);
  fprintf(stream, "bsp: a superstep has lasted more than %ld s (BSP_TIMEOUT).%s",
          bspi_settings.timeout, is_partial ? " On this host:" : "");
  for (int pid = 0; pid < nprocs; pid++)
    if (notes[pid]) print_alike(stream, notes, pid, nprocs);
  fclose(stream);
  bspi_write_report(text);
  free(text);
  free(notes);
  return is_partial;
}

static _Noreturn void end_job(void) {
  uint64_t start = now();
  bool reports = bspi_ask_for_notes(dog.section);
  char note[NOTE_BYTES];
  find_whereabouts(note);
  /* The halted thread may hold this lock. */
  if (!ftrylockfile(stdout)) fflush(stdout);
  bspi_write_note(dog.section, note);
  uint64_t end = start + 2 * TIME_FOR_ALL_HOSTS;
  if (reports) {
    while (!all_have_answered() && now() < start + TIME_TO_ANSWER) sleep_for(MILLISECOND);
    end = start + (report(note) ? TIME_FOR_ALL_HOSTS : 0);
  }
  while (now() < end) sleep_for(TICK);
  bspi_job_abort(EXIT_FAILURE);
}

/* Counts ticks and not time, so that a job which was suspended as a whole goes on. */
static void *keep_watch(void *unused) {
  (void)unused;
  uint64_t supersteps = 0, ticks = 0, limit = (uint64_t)bspi_settings.timeout * SECOND / TICK;
  while (!wait_for(&dog.dismissed, TICK)) {
    uint64_t ended = atomic_load_explicit(&bspi_progress, memory_order_relaxed) / 2;
    ticks = ended == supersteps ? ticks + 1 : 0;
    supersteps = ended;
    if (ticks >= limit || bspi_notes_are_wanted(dog.section)) end_job();
  }
  return NULL;
}

void bspi_start_watchdog(team *section) {
  if (!bspi_settings.timeout) return;
  dog.section = section;
  dog.watched = pthread_self();
  sem_init(&dog.dismissed, 0, 0);
  sem_init(&dog.halted, 0, 0);
  /* The program's signals are for its own threads. */
  sigset_t all, former;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &former);
  int error = pthread_create(&dog.thread, NULL, keep_watch, NULL);
  pthread_sigmask(SIG_SETMASK, &former, NULL);
  if (error)
    bspi_fail("cannot start the thread that BSP_TIMEOUT needs: %s. Check ulimit -u and -v.",
              strerror(error));
}

void bspi_stop_watchdog(void) {
  if (!dog.section) return;
  sem_post(&dog.dismissed);
  pthread_join(dog.thread, NULL);
  dog.section = NULL;
}
