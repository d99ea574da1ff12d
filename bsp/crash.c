#include "bsp/crash.h"

#include "bsp/call.h"
#include "bsp/globals/globals.h"
#include "bsp/output.h"
#include "support/fail.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static struct sigaction former;

static void on_fault(int number, siginfo_t *about, void *registers) {
  (void)registers;
  const char *explanation = bspi_globals_explain(about->si_addr);
  if (explanation) {
    enter_call(NULL, NULL);
    bspi_fail("%s", explanation);
  }
  sigaction(number, &former, NULL);
  if (about->si_code <= 0) raise(number);
}

static void on_fault_at_exit(int number, siginfo_t *about, void *registers) {
  if (!bspi_globals_explain(about->si_addr)) {
    on_fault(number, about, registers);
    return;
  }
  bspi_flush_output();
  _exit(EXIT_SUCCESS);
}

void bspi_forgive_traps(void) {
  struct sigaction watch = {.sa_sigaction = on_fault_at_exit, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &watch, &former);
}

void bspi_watch_for_crashes(void) {
  struct sigaction watch = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &watch, &former);
}

void bspi_stop_watching_for_crashes(void) { sigaction(SIGSEGV, &former, NULL); }
