/* How any layer reports. Both name the BSPlib call in progress, its source line, the process and
 * the superstep, so the text needs only the values at fault and the cure. */
#ifndef SUPPORT_FAIL_H
#define SUPPORT_FAIL_H

/* Ends the whole job. */
_Noreturn void bspi_fail(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));
void bspi_warn(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

#endif
