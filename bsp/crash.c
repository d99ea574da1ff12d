/* One line about a crash. The signal then goes where it would have gone without us, so that core
 * dumps, debuggers, sanitizers and the program's own handlers work as ever. */
#include "bsp/crash.h"

#include "bsp/context.h"
#include "bsp/globals/globals.h"
#include "bsp/lines.h"
#include "bsp/output.h"
#include "bsp/report.h"
#include "bsp/stack.h"
#include "support/clock.h"

#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

extern void print_sanitizers_stack(void) __asm__("__sanitizer_print_stack_trace")
    __attribute__((weak));

typedef struct {
  int number;
  const char *meaning;
  struct sigaction at_load, former;
} crash_signal;

static crash_signal signals[] = {
    {SIGSEGV, .meaning = "segmentation fault"},
    {SIGBUS, .meaning = "bus error"},
    {SIGFPE, .meaning = "arithmetic error, such as an integer division by zero"},
    {SIGILL, .meaning = "illegal instruction"},
    {SIGABRT, .meaning = "aborted, as by a failed assert or by a damaged heap"},
};
enum { SIGNAL_COUNT = sizeof signals / sizeof *signals };

static struct {
  pid_t os_pid; /* a child of the program's own is not one of our processes */
  uintptr_t stack_top;
  bool forgives_traps;
} watch;

/* ---- Whose handler was there before ---- */

static __attribute__((constructor)) void note_handlers(void) {
  for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(signals[i].number, NULL, &signals[i].at_load);
}

/* These print a backtrace from every process, which would bury the line that matters. */
static bool is_mpis(const crash_signal *kind) {
  static const char *const LIBRARIES[] = {"libucs",        "libopen-pal", "libpsm",
                                          "libinfinipath", "libmpi",      NULL};
  return bspi_is_in_library((const void *)(uintptr_t)kind->former.sa_handler, LIBRARIES);
}

/* The program's own handler may well recover. */
static bool is_fatal(const crash_signal *kind) {
  bool is_sanitizers =
      print_sanitizers_stack && kind->former.sa_handler == kind->at_load.sa_handler;
  return kind->former.sa_handler == SIG_DFL || is_sanitizers || is_mpis(kind);
}

/* ---- Working in a damaged process ---- */

typedef struct {
  call_stack stack;
  call_site site;
  source_line line;
} scene;

static sigjmp_buf retreat;
static _Atomic pid_t attempting_thread;

static void give_up(int number) {
  if (gettid() != attempting_thread) {
    tgkill(getpid(), attempting_thread, number);
    return;
  }
  siglongjmp(retreat, 1);
}

/* The step may crash in turn, or wait for a lock that the crashed code holds. */
static void attempt(void (*step)(scene *), scene *crash) {
  attempting_thread = gettid();
  struct sigaction users;
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, &users);
  alarm(2);
  if (!sigsetjmp(retreat, true)) step(crash);
  alarm(0);
  sigaction(SIGALRM, &users, NULL);
  attempting_thread = 0;
}

static void flush(scene *crash) {
  (void)crash;
  bspi_flush_output();
}

static void find_line(scene *crash) {
  bspi_record_stack(&crash->stack);
  crash->site = bspi_rough_users_frame(&crash->stack);
  crash->line = bspi_rough_line(crash->site);
  call_site site = bspi_users_frame(&crash->stack);
  if (site) crash->line = bspi_line(crash->site = site);
}

/* ---- The report ---- */

/* The stack has no hole, so a fault between its ends means that it could not grow. */
static bool is_stack_overflow(uintptr_t address, const ucontext_t *registers) {
#if defined __x86_64__
  uintptr_t bottom = (uintptr_t)registers->uc_mcontext.gregs[REG_RSP];
#elif defined __aarch64__
  uintptr_t bottom = registers->uc_mcontext.sp;
#else
  uintptr_t bottom = ((void)registers, watch.stack_top);
#endif
  enum { PAGE = 4096 };
  return address + PAGE >= bottom &&
         address < (gettid() == getpid() ? watch.stack_top : bottom + PAGE);
}

static void describe(char *text, size_t size, const crash_signal *kind, const siginfo_t *about,
                     const ucontext_t *registers, const scene *crash) {
  uintptr_t address = (uintptr_t)about->si_addr;
  bool has_address = about->si_code > 0 && about->si_code != SI_KERNEL &&
                     (kind->number == SIGSEGV || kind->number == SIGBUS);
  if (about->si_code <= 0 && about->si_pid != getpid())
    snprintf(text, size, "it was sent SIG%s.", sigabbrev_np(kind->number));
  else if (!has_address)
    snprintf(text, size, "%s.", kind->meaning);
  else if (is_stack_overflow(address, registers))
    snprintf(text, size,
             "stack overflow. Check recursion, take large arrays from malloc, or raise the limit "
             "(ulimit -s).");
  else if (bspi_is_in_call(&crash->stack))
    snprintf(text, size,
             "%s at address 0x%zx, inside %s. Is a buffer or a registered area freed, or smaller "
             "than was said?",
             kind->meaning, address, bspi_call.name);
  else
    snprintf(text, size, "%s at address 0x%zx.%s", kind->meaning, address,
             address < 4096 ? " A pointer is probably NULL." : "");
}

static int own_pid(void) {
  if (in_section()) return bspi_ctx.pid;
  return bspi_job_launched_as() >= 0 ? bspi_job_launched_as() : bspi_job_rank();
}

static void report(const crash_signal *kind, const siginfo_t *about, const ucontext_t *registers,
                   const char *explanation) {
  static atomic_flag reporting = ATOMIC_FLAG_INIT;
  static scene crash;
  bool is_first_thread = !atomic_flag_test_and_set(&reporting);
  if (is_first_thread) attempt(flush, &crash);
  if (!is_first_thread || !bspi_job_claim_report()) {
    sleep_for(4 * SECOND); /* whoever reports will end us */
    return;
  }
  attempt(find_line, &crash);
  char what[300];
  describe(what, sizeof what, kind, about, registers, &crash);
  bspi_write_report(bspi_compose_report(crash.site ? crash.line.text : NULL, "", "crash", own_pid(),
                                        explanation ? explanation : what)
                        .text);
  if (print_sanitizers_stack && is_mpis(kind)) print_sanitizers_stack();
  bspi_job_announce_death();
}

static void on_crash(int number, siginfo_t *about, void *registers) {
  if (attempting_thread == gettid()) give_up(number);
  const crash_signal *kind = signals;
  while (kind->number != number) kind++;
  const char *explanation = about->si_code > 0 ? bspi_globals_explain(about->si_addr) : NULL;
  if (explanation && watch.forgives_traps) {
    bspi_flush_output();
    _exit(EXIT_SUCCESS);
  }
  if (getpid() == watch.os_pid && (explanation || is_fatal(kind))) {
    report(kind, about, registers, explanation);
    if (explanation) bspi_job_abort(EXIT_FAILURE);
  }
  sigaction(number, is_mpis(kind) ? &(struct sigaction){.sa_handler = SIG_DFL} : &kind->former,
            NULL);
  /* A fault happens again when we return. */
  if (about->si_code <= 0) raise(number);
}

/* For when the stack itself is full. libdw alone takes some hundred KiB of it. */
static void provide_stack(void) {
  stack_t spare = {.ss_size = 1 << 20};
  spare.ss_sp = mmap(NULL, spare.ss_size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (spare.ss_sp != MAP_FAILED) sigaltstack(&spare, NULL);
}

static void intercept(crash_signal *kind) {
  struct sigaction ours = {.sa_sigaction = on_crash,
                           .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  struct sigaction former;
  sigaction(kind->number, &ours, &former);
  if (former.sa_sigaction != on_crash) kind->former = former;
}

void bspi_watch_for_crashes(void) {
  bool is_first = !watch.os_pid;
  watch.os_pid = getpid();
  /* Only once: a handler that the program sets later may pass signals on to ours. */
  if (!is_first) return;
  watch.stack_top = (uintptr_t)__builtin_frame_address(0);
  provide_stack();
  for (int i = 0; i < SIGNAL_COUNT; i++) intercept(&signals[i]);
}

void bspi_forgive_traps(void) {
  watch.forgives_traps = true;
  intercept(&signals[0]);
}
