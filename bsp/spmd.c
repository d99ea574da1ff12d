/* The calls that say which process runs which part of the program. How the processes come to be
 * there depends on the start: see bare.h and launched.h. */
#include "bsp/bare.h"
#include "bsp/checks.h"
#include "bsp/groups.h"
#include "bsp/launched.h"
#include "bsp/lines.h"
#include "bsp/replay.h"
#include "support/fail.h"
#include "support/settings.h"

#include <bspx.h>

static struct {
  spmd_function *spmd;
  call_site spmd_begin;                /* the bsp_begin that `spmd` was found to lead to */
  enum { LED, FORKED, EQUAL } section; /* LED on a rank that never came to a call */
} program;

static void enter_sequential_call(const char *name, call_site site) {
  enter_call(name, site);
  if (in_section())
    bspi_fail("called inside a section. Sections do not nest: end this one with bsp_end, or divide "
              "its processes into groups with bspx_split.");
  if (!bspi_awaiting_team()) bspi_read_settings();
}

void bsp_init(void (*spmd)(void), int argc, char **argv) {
  (void)argc, (void)argv;
  enter_sequential_call("bsp_init", CALLER);
  if (!spmd) bspi_fail("the SPMD function is NULL. Pass the function that calls bsp_begin.");
  program.spmd = spmd;
  program.spmd_begin = NULL;
  if (!bspi_job_has_ranks() || bspi_awaiting_team()) return;
  program.section = LED;
  bspi_start_leading(AT_INIT);
  if (bspi_job_rank() != 0) bspi_follow_orders();
}

/* The function whose top leads to this bsp_begin, if there is one. */
static spmd_function *way_in(call_site site) {
  if (!program.spmd_begin) program.spmd_begin = site;
  return program.spmd && bspi_lines_differ(program.spmd_begin, site) ? NULL : program.spmd;
}

static void check_nprocs(int nprocs) {
  if (nprocs < 1)
    bspi_fail("%d processes were asked for. Pass at least 1; bsp_nprocs() gives the number "
              "available.",
              nprocs);
}

static team *assemble(int nprocs, call_site site) {
  if (!bspi_job_has_ranks()) {
    program.section = FORKED;
    check_nprocs(nprocs);
    return bspi_fork_followers(nprocs, way_in(site));
  }
  if (bspi_ranks_are_equals()) {
    program.section = EQUAL;
    bspi_start_equals();
    if (bspi_job_rank() == 0) check_nprocs(nprocs);
    return bspi_team_of_first_ranks(bspi_job_size());
  }
  program.section = LED;
  bspi_start_leading(AT_BEGIN);
  if (bspi_job_rank() != 0) return bspi_join_leader();
  check_nprocs(nprocs);
  return bspi_lead_ranks(nprocs, way_in(site));
}

void bsp_begin(bsp_pid_t nprocs) {
  if (bspi_begin_in_group(nprocs, CALLER)) return;
  enter_sequential_call("bsp_begin", CALLER);
  team *members = bspi_awaiting_team();
  bspi_open_section(members ? members : assemble(nprocs, CALLER));
}

void bspx_begin_fortran_comm(int handle) {
  enter_sequential_call("bspx_begin_comm", CALLER);
  if (!bspi_ranks_are_equals())
    bspi_fail("a section on a communicator needs a program that calls MPI_Init itself, and does "
              "not call bsp_init.");
  program.section = EQUAL;
  bspi_start_equals();
  bspi_open_section(bspi_team_of_communicator(handle));
}

static OUT_OF_LINE void end_section(call_site site) {
  enter_section_call("bsp_end", site);
  if (bspi_end_in_group()) return;
  bspi_close_section();
  if (program.section == FORKED) bspi_leave_bare_section();
  if (program.section == LED) bspi_leave_led_section();
}

/* bsp_end, with two favours to programs that are wrong but much copied. It leaves 0 in the register
 * that becomes the status of a `void main`. And it keeps off the stack just below its caller, where
 * MulticoreBSP's example reads the locals of a function that has returned, by bsp_direct_get. */
int bspi_end(void) __asm__("bsp_end") __attribute__((visibility("default")));
int bspi_end(void) {
  char spared[2048];
  __asm__ volatile("" : : "r"(spared));
  end_section(CALLER);
  return 0;
}

static OUT_OF_LINE int processes_available(call_site site) {
  enter_call("bsp_nprocs", site);
  return bspi_job_size();
}

bsp_pid_t bsp_nprocs(void) { return in_section() ? bspi_ctx.nprocs : processes_available(CALLER); }

static OUT_OF_LINE int pid_to_be(void) {
  bspi_stop_recording(false); /* process 0 most likely reads alone, and may read much */
  bspi_globals_pid_asked();
  return bspi_job_rank();
}

bsp_pid_t bsp_pid(void) { return in_section() ? bspi_ctx.pid : pid_to_be(); }
