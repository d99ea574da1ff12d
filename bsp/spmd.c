/* Which process runs which part of the program: bsp_init, bsp_begin, bsp_end and exit.
 *
 * Process 0 leads, and runs it all. Its followers are forked at each bsp_begin, or are ranks that
 * wait for its orders. The ranks of a program that has its own MPI and no bsp_init are equals. */
#include "bsp/spmd.h"

#include "bsp/checks.h"
#include "bsp/crash.h"
#include "bsp/globals/globals.h"
#include "bsp/groups.h"
#include "bsp/lines.h"
#include "bsp/orders.h"
#include "bsp/output.h"
#include "bsp/prologue.h"
#include "bsp/replay.h"
#include "bsp/section.h"
#include "support/fail.h"
#include "support/settings.h"

#include <bspx.h>
#include <setjmp.h>
#include <unistd.h>

static struct {
  pid_t os_pid; /* so that a child of the program's own is not taken for this process */
  spmd_function *spmd;
  call_site spmd_begin; /* the bsp_begin that `spmd` was found to lead to */
  bool led;             /* the ranks follow orders, until the last one */
  bool had_section;
  const char *stopped_by; /* what made this rank stop short of bsp_init, or NULL */
  enum { FORKED, LED, EQUAL } section;
  team *awaiting; /* on a follower between the top of `spmd` and its bsp_begin */
  bool parked;
  jmp_buf park;
} program;

static bool is_follower(void) { return program.section != EQUAL && bspi_outermost_pid() != 0; }

/* Leaving the last superstep without bsp_end counts as bsp_end. */
static void end_implicitly(const char *how, int status) {
  enter_call(how, NULL);
  if (program.awaiting) bspi_open_section(program.awaiting);
  program.awaiting = NULL;
  if (in_section()) bspi_close_section(status);
}

static void enter_from_top(team *members, spmd_function *spmd) {
  program.awaiting = members;
  bspi_watch_for_crashes();
  spmd();
  end_implicitly("a return from the SPMD function", 0);
}

/* ---- Forked followers ---- */

/* The exit handlers that a child inherits are process 0's, and must run once. */
static _Noreturn void exit_child(void) {
  bspi_flush_output();
  _exit(EXIT_SUCCESS);
}

static void on_child_exit(int status, void *unused) {
  (void)unused;
  if (getpid() != program.os_pid) return;
  end_implicitly("exit", status & 0xff);
  exit_child();
}

static team *fork_followers(int nprocs, spmd_function *spmd) {
  bspi_flush_output();
  bspi_buffer_by_line();
  program.section = FORKED;
  team *members = bspi_team_by_fork(nprocs);
  if (bspi_team_rank(members) == 0) return members;
  program.os_pid = getpid();
  on_exit(on_child_exit, NULL);
  if (!spmd) return members;
  enter_from_top(members, spmd);
  exit(EXIT_SUCCESS);
}

/* ---- Ranks ---- */

static void before_finalize(void) {
  end_implicitly("MPI_Finalize", 0);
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
static int start_leading(prologue_end end) {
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
  program.section = LED;
  enter_from_top(bspi_team_of_first_ranks(given.nprocs), given.spmd);
}

void bspi_follow_orders(void) {
  start_leading(STOPPED_SHORT);
  /* Coming back here from bsp_end keeps the stack from growing with each section. */
  if (program.parked) longjmp(program.park, 1);
  program.parked = true;
  setjmp(program.park);
  for (;;) {
    bool missed_one;
    obey(await_own_order(&missed_one));
  }
}

static team *lead_ranks(int nprocs, spmd_function *spmd) {
  int available = bspi_job_size();
  if (nprocs > available) {
    bspi_warn("%d processes were asked for, but the launcher started %d, so the section has %d.",
              nprocs, available, available);
    nprocs = available;
  }
  if (!spmd && program.had_section && nprocs > 1)
    bspi_fail("the other processes have no way to enter this section. Put it in a function of its "
              "own, and pass that to bsp_init first.");
  bspi_flush_output();
  bspi_give_order((order){nprocs, spmd});
  return bspi_team_of_first_ranks(nprocs);
}

/* For a rank that came to bsp_begin by itself, because there was no bsp_init. */
static team *join_leader(void) {
  bool missed_one = false;
  order given = await_own_order(&missed_one);
  if (!missed_one) return bspi_team_of_first_ranks(given.nprocs);
  obey(given);
  bspi_follow_orders();
}

/* ---- Leaving the program ---- */

static void leave(int status) {
  if (getpid() != program.os_pid) return;
  end_implicitly("exit", status & 0xff);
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

static void stop_at_input(void) {
  if (getpid() != program.os_pid) return;
  program.stopped_by = "read standard input";
  int input = start_leading(STOPPED_SHORT);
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
  start_leading(STOPPED_SHORT);
  leave(0);
}

/* ---- The calls ---- */

static void enter_sequential_call(const char *name, call_site site) {
  enter_call(name, site);
  if (in_section())
    bspi_fail("called inside a section. Sections do not nest: end this one with bsp_end, or divide "
              "its processes into groups with bspx_split.");
  if (program.awaiting) return;
  program.os_pid = getpid();
  bspi_read_settings();
}

void bsp_init(void (*spmd)(void), int argc, char **argv) {
  (void)argc, (void)argv;
  enter_sequential_call("bsp_init", CALLER);
  if (!spmd) bspi_fail("the SPMD function is NULL. Pass the function that calls bsp_begin.");
  program.spmd = spmd;
  program.spmd_begin = NULL;
  if (!bspi_job_has_ranks() || program.awaiting) return;
  start_leading(AT_INIT);
  watch_for_exit();
  if (bspi_job_rank() != 0) bspi_follow_orders();
}

/* The function whose top leads to this bsp_begin, if there is one. Lines are compared, since
 * inlining gives one call several addresses. */
static spmd_function *way_in(call_site site) {
  if (!program.spmd_begin) program.spmd_begin = site;
  if (!program.spmd || site == program.spmd_begin) return program.spmd;
  source_line first = bspi_line(program.spmd_begin), current = bspi_line(site);
  return first.is_line && current.is_line && strcmp(first.text, current.text) != 0 ? NULL
                                                                                   : program.spmd;
}

static void check_nprocs(int nprocs) {
  if (nprocs < 1)
    bspi_fail("%d processes were asked for. Pass at least 1; bsp_nprocs() gives the number "
              "available.",
              nprocs);
}

static team *assemble(int nprocs, call_site site) {
  if (!bspi_job_has_ranks()) {
    check_nprocs(nprocs);
    return fork_followers(nprocs, way_in(site));
  }
  if (bspi_job_has_own_mpi() && !program.led) {
    start_ranks();
    if (bspi_job_rank() == 0) check_nprocs(nprocs);
    program.section = EQUAL;
    return bspi_team_of_first_ranks(bspi_job_size());
  }
  start_leading(AT_BEGIN);
  watch_for_exit();
  program.section = LED;
  if (bspi_job_rank() != 0) return join_leader();
  check_nprocs(nprocs);
  return lead_ranks(nprocs, way_in(site));
}

void bsp_begin(bsp_pid_t nprocs) {
  if (bspi_begin_in_group(nprocs, CALLER)) return;
  enter_sequential_call("bsp_begin", CALLER);
  team *members = program.awaiting ? program.awaiting : assemble(nprocs, CALLER);
  program.awaiting = NULL;
  if (!program.had_section && bspi_team_rank(members) == 0) bspi_warn_of_misspelt_settings();
  program.had_section = true;
  watch_for_exit();
  bspi_open_section(members);
}

void bspx_begin_fortran_comm(int handle) {
  enter_sequential_call("bspx_begin_comm", CALLER);
  if (!bspi_job_has_own_mpi() || program.led)
    bspi_fail("a section on a communicator needs a program that calls MPI_Init itself, and does "
              "not call bsp_init.");
  start_ranks();
  watch_for_exit();
  program.section = EQUAL;
  bspi_open_section(bspi_team_of_communicator(handle));
}

void bsp_end(void) {
  enter_section_call("bsp_end", CALLER);
  if (bspi_end_in_group()) return;
  bool follows = is_follower();
  bspi_close_section(0);
  if (follows && program.section == LED) bspi_follow_orders();
  if (follows) exit(EXIT_SUCCESS);
  if (program.section == FORKED) bspi_restore_buffering();
}

static OUT_OF_LINE int processes_available(call_site site) {
  enter_sequential_call("bsp_nprocs", site);
  return bspi_job_size();
}

bsp_pid_t bsp_nprocs(void) { return in_section() ? bspi_ctx.nprocs : processes_available(CALLER); }

static OUT_OF_LINE int pid_to_be(void) {
  bspi_stop_recording(false); /* process 0 most likely reads alone, and may read much */
  bspi_globals_pid_asked();
  return bspi_job_rank();
}

bsp_pid_t bsp_pid(void) { return in_section() ? bspi_ctx.pid : pid_to_be(); }
