#include "bsp/launched.h"

#include "bsp/crash.h"
#include "bsp/orders.h"
#include "bsp/output.h"
#include "bsp/prologue.h"
#include "bsp/replay.h"
#include "support/fail.h"
#include "support/settings.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
  pid_t os_pid;           /* so that a child of the program's own is not taken for this process */
  bool led;               /* the ranks follow orders, until the last one */
  bool had_section;       /* under rank 0's lead */
  const char *stopped_by; /* what made this rank stop short of bsp_init, or NULL */
  bool parked;
  jmp_buf park;
} program;

/* ---- The life of MPI ---- */

static void before_finalize(void) {
  bspi_end_implicitly("MPI_Finalize");
  bspi_flush_output();
  if (!program.led) return;
  program.led = false;
  if (bspi_job_rank() == 0) {
    bspi_give_order((order){0});
    return;
  }
  while (bspi_await_order().nprocs)
    bspi_fail("process 0 begins a section, but process %d has called MPI_Finalize.",
              bspi_job_rank());
}

static void start_ranks(void) {
  bspi_end_prologue();
  bspi_job_start(before_finalize);
  bspi_watch_for_crashes();
  bspi_buffer_by_line();
}

/* Returns a descriptor with process 0's input if this rank can read on from there, or -1. */
static int part_ways(prologue_end end) {
  bspi_stop_recording(end == AT_BEGIN);
  if (bspi_settings.globals) bspi_globals_end_prologue(end);
  if (program.led) {
    bspi_end_prologue();
    return -1;
  }
  start_ranks();
  bool stopped = !bspi_job_has_own_mpi() && bspi_job_any(end == STOPPED_SHORT), replays = false;
  int input = stopped ? bspi_share_recording(&replays) : -1;
  bspi_globals_part_ways(end, stopped && !replays);
  program.led = true;
  return input;
}

/* ---- Orders ---- */

static _Noreturn void exit_rank(void) {
  program.led = false;
  bspi_job_finish();
  bspi_forgive_traps();
  exit(EXIT_SUCCESS);
}

/* Returns the first order that concerns this rank. */
static order await_own_order(bool *missed_one) {
  for (;; *missed_one = true) {
    order given = bspi_await_order();
    if (!given.nprocs) exit_rank();
    if (bspi_job_rank() < given.nprocs) return given;
  }
}

static void obey(order given) {
  if (!given.spmd && program.stopped_by)
    bspi_fail("process 0 begins a section, but process %d has %s above bsp_begin. Put the section "
              "in a function of its own and pass that to bsp_init first, or start the program "
              "without a launcher.",
              bspi_job_rank(), program.stopped_by);
  if (!given.spmd)
    bspi_fail("process 0 begins a section, but process %d has left the program already.",
              bspi_job_rank());
  bspi_enter_from_top(bspi_team_of_first_ranks(given.nprocs), given.spmd);
}

void bspi_follow_orders(void) {
  bspi_end_prologue(); /* which a replay of standard input has resumed */
  /* Coming back here from bsp_end keeps the stack from growing with each section. */
  if (program.parked) longjmp(program.park, 1);
  program.parked = true;
  setjmp(program.park);
  for (;;) {
    bool missed_one;
    obey(await_own_order(&missed_one));
  }
}

team *bspi_lead_ranks(int nprocs, spmd_function *spmd) {
  int available = bspi_job_size();
  if (nprocs > available) {
    bspi_warn("%d processes were asked for, but the launcher started %d, so the section has %d.",
              nprocs, available, available);
    nprocs = available;
  }
  if (!spmd && program.had_section && nprocs > 1)
    bspi_fail("the other processes have no way to enter this section. Put it in a function of its "
              "own, and pass that to bsp_init first.");
  program.had_section = true;
  bspi_flush_output();
  bspi_give_order((order){nprocs, spmd});
  return bspi_team_of_first_ranks(nprocs);
}

team *bspi_join_leader(void) {
  bool missed_one = false;
  order given = await_own_order(&missed_one);
  if (!missed_one) return bspi_team_of_first_ranks(given.nprocs);
  obey(given);
  bspi_follow_orders();
}

void bspi_leave_led_section(void) {
  if (bspi_job_rank() != 0) bspi_follow_orders();
}

/* ---- Leaving the program ---- */

static void leave(int status) {
  if (getpid() != program.os_pid) return;
  bspi_end_at_exit(status);
  if (!program.led) return;
  program.parked = false; /* the frames above an exit handler must stay */
  if (bspi_job_rank() != 0) bspi_follow_orders();
  bspi_job_finish();
}

static void on_program_exit(int status, void *unused) {
  (void)unused;
  leave(status);
}

/* Registered after MPI has started, so that it runs before MPI's own handlers. */
static void watch_for_exit(void) {
  static bool watching;
  if (!watching) on_exit(on_program_exit, NULL);
  watching = true;
}

/* ---- Where a rank stops running the program by itself ---- */

bool bspi_ranks_are_equals(void) { return bspi_job_has_own_mpi() && !program.led; }

void bspi_start_equals(void) {
  program.os_pid = getpid();
  start_ranks();
  watch_for_exit();
}

void bspi_start_leading(prologue_end end) {
  program.os_pid = getpid();
  part_ways(end);
  watch_for_exit();
}

static void stop_at_input(void) {
  if (getpid() != program.os_pid) return;
  program.stopped_by = "read standard input";
  bspi_read_settings();
  int input = part_ways(STOPPED_SHORT);
  watch_for_exit();
  if (input < 0) bspi_follow_orders();
  program.stopped_by = NULL;
  bspi_resume_prologue(input);
}

/* glibc passes main's arguments. The priority puts this first in a static link too. */
static __attribute__((constructor(101))) void note_process(int argc, char **argv) {
  (void)argc;
  program.os_pid = getpid();
  bspi_begin_prologue(argv, stop_at_input);
}

/* A rank may leave before its first BSPlib call, while the others wait for it in MPI_Init. */
static __attribute__((destructor)) void meet_before_leaving(void) {
  if (getpid() != program.os_pid) return;
  if (!bspi_job_awaits_us()) {
    bspi_end_prologue();
    return;
  }
  program.stopped_by = "left the program";
  part_ways(STOPPED_SHORT);
  leave(0);
}
