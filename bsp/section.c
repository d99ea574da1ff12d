#include "bsp/section.h"

#include "bsp/clocks.h"
#include "bsp/context.h"
#include "bsp/crash.h"
#include "bsp/globals/globals.h"
#include "bsp/groups.h"
#include "bsp/machine.h"
#include "bsp/output.h"
#include "bsp/stack.h"
#include "bsp/sync.h"
#include "bsp/timeout.h"
#include "config.h"
#include "support/fail.h"
#include "support/settings.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { PROCESS_0_FAILED = 1 << 15, GRACE_SECONDS = 2 };

static team *awaiting;
static int failing_status;

static void describe(const team *members) {
  fprintf(stderr, "Superstep %s\n", PACKAGE_VERSION);
  bspi_print_settings(stderr);
  bspi_team_describe(members, stderr);
}

void bspi_enter_from_top(team *members, spmd_function *spmd) {
  awaiting = members;
  bspi_watch_for_crashes();
  spmd();
  bspi_end_implicitly("a return from the SPMD function");
}

team *bspi_awaiting_team(void) { return awaiting; }

void bspi_open_section(team *members) {
  static bool had_one;
  if (!had_one && bspi_team_rank(members) == 0) bspi_warn_of_misspelt_settings();
  had_one = true;
  awaiting = NULL;
  bspi_note_machine(members);
  bspi_open_context(members);
  bspi_watch_for_crashes();
  bspi_start_watchdog(members);
  if (bspi_settings.verbose && bspi_ctx.pid == 0) describe(members);
  bspi_start_clocks();
}

static void fail_for_status(int signal_number) {
  (void)signal_number;
  /* NOLINTNEXTLINE(bugprone-signal-handler): interrupts only the last exchange */
  bspi_fail("this process exits with status %d inside the section. Use bsp_abort to stop a program "
            "with a message.",
            failing_status);
}

/* `status` is the exit status of a process that leaves without bsp_end, and else 0. */
static void close_with(int status) {
  /* A failing exit counts as bsp_end only if the others are about to end too. */
  failing_status = status;
  if (status) {
    bspi_locate_exit();
    signal(SIGALRM, fail_for_status);
    alarm(GRACE_SECONDS);
  }
  bspi_abandon_groups();
  uint16_t flags = bspi_end_last_superstep(status && bspi_ctx.pid == 0 ? PROCESS_0_FAILED : 0);
  if (status) alarm(0);
  if (status && !(flags & PROCESS_0_FAILED)) fail_for_status(0);

  bspi_stop_watchdog();
  bspi_close_context();
  bspi_globals_section_ended();
}

void bspi_close_section(void) { close_with(0); }

static void end_implicitly(const char *how, int status) {
  enter_call(how, NULL);
  if (awaiting) bspi_open_section(awaiting);
  if (in_section()) close_with(status);
}

void bspi_end_implicitly(const char *how) { end_implicitly(how, 0); }

void bspi_end_at_exit(int status) { end_implicitly("exit", status & 0xff); }
