/* Errors, warnings and bsp_abort. */
#include "bsp/report.h"

#include "bsp/context.h"
#include "bsp/groups.h"
#include "bsp/lines.h"
#include "bsp/output.h"
#include "support/clock.h"
#include "support/fail.h"
#include "support/memory.h"

#include <bsp.h>
#include <inttypes.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

call bspi_call;

report_line bspi_compose_report(const char *where, const char *kind, const char *name, int pid,
                                const char *what) {
  char when[160] = "";
  if (in_section() && pid >= 0)
    snprintf(when, sizeof when, " on process %d%s, superstep %" PRIu64, pid,
             pid == bspi_ctx.pid ? bspi_name_group().text : "", bspi_ctx.superstep);
  else if (pid >= 0)
    snprintf(when, sizeof when, " on process %d", pid);
  report_line line;
  snprintf(line.text, sizeof line.text, "%s%s%s%s%s: %s", where ? where : "", where ? ": " : "",
           kind, name, when, what);
  return line;
}

void bspi_write_report(const char *text) {
  struct iovec parts[] = {{(char *)text, strlen(text)}, {"\n", 1}};
  for (;;) {
    ssize_t written = writev(STDERR_FILENO, parts, 2);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0 || (size_t)written > parts[0].iov_len) return;
    parts[0].iov_base = (char *)parts[0].iov_base + written;
    parts[0].iov_len -= (size_t)written;
  }
}

static void report(const char *kind, const char *format, va_list arguments) {
  char what[1600];
  vsnprintf(what, sizeof what, format, arguments);
  source_line line = bspi_line(bspi_call.site);
  fflush(stderr);
  bspi_write_report(bspi_compose_report(bspi_call.site ? line.text : NULL, kind,
                                        bspi_call.name ? bspi_call.name : "bsp",
                                        in_section() ? bspi_ctx.pid : -1, what)
                        .text);
}

void bspi_await_abort(void) {
  bspi_flush_output();
  sleep_for(4 * SECOND);
  bspi_job_abort(EXIT_FAILURE); /* the reporter has died too */
}

void bspi_fail(const char *format, ...) {
  bspi_release_reserve();
  bspi_flush_output();
  if (!bspi_job_claim_report()) bspi_await_abort();
  va_list arguments;
  va_start(arguments, format);
  report("", format, arguments);
  va_end(arguments);
  bspi_job_abort(EXIT_FAILURE);
}

void bspi_warn(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report("warning: ", format, arguments);
  va_end(arguments);
}

/* Programs often abort because memory has run out, so only a long message takes any. */
static void print_abort_message(const char *format, va_list arguments) {
  char start[BUFSIZ], *text = start;
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(start, sizeof start, format, arguments);
  if (length >= BUFSIZ && vasprintf(&text, format, again) < 0) text = start;
  va_end(again);
  if (length <= 0 || !*text) return;
  char *last = text + strlen(text) - 1;
  if (*last == '\n') *last = '\0';
  bspi_write_report(text);
}

void bsp_vabort(const char *format, va_list arguments) {
  int cause = errno; /* for %m */
  bspi_flush_output();
  /* Inside a section each process may have its own thing to say. */
  if (!in_section()) bspi_job_claim_report();
  fflush(stderr);
  errno = cause;
  if (format) print_abort_message(format, arguments);
  bspi_job_abort(EXIT_FAILURE);
}

void bsp_abort(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  bsp_vabort(format, arguments);
}
