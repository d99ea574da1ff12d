/* Errors, warnings and bsp_abort. */
#include "bsp/context.h"
#include "bsp/groups.h"
#include "bsp/lines.h"
#include "bsp/output.h"
#include "support/clock.h"
#include "support/fail.h"

#include <bsp.h>
#include <inttypes.h>
#include <string.h>

call bspi_call;

/* In one write, so that the reports of several processes do not mix. */
static void report(const char *kind, const char *format, va_list arguments) {
  char where[240] = "", when[160] = "", what[1600];
  if (bspi_call.site) snprintf(where, sizeof where, "%s: ", bspi_line(bspi_call.site).text);
  if (in_section())
    snprintf(when, sizeof when, " on process %d%s, superstep %" PRIu64, bspi_ctx.pid,
             bspi_name_group().text, bspi_ctx.superstep);
  vsnprintf(what, sizeof what, format, arguments);
  fprintf(stderr, "%s%s%s%s: %s\n", where, kind, bspi_call.name ? bspi_call.name : "bsp", when,
          what);
  fflush(stderr);
}

void bspi_await_abort(void) {
  bspi_flush_output();
  sleep_for(4 * SECOND);
  bspi_job_abort(EXIT_FAILURE); /* the reporter has died too */
}

void bspi_fail(const char *format, ...) {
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

void bsp_vabort(const char *format, va_list arguments) {
  bspi_flush_output();
  /* Inside a section each process may have its own thing to say. */
  if (!in_section()) bspi_job_claim_report();
  char *text;
  if (format && vasprintf(&text, format, arguments) > 0)
    fprintf(stderr, "%s%s", text, text[strlen(text) - 1] == '\n' ? "" : "\n");
  fflush(stderr);
  bspi_job_abort(EXIT_FAILURE);
}

void bsp_abort(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  bsp_vabort(format, arguments);
}
