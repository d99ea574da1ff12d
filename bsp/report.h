/* The form of a report, for those that are not about the call in progress; see support/fail.h. */
#ifndef BSP_REPORT_H
#define BSP_REPORT_H

typedef struct {
  char text[2000];
} report_line;

/* "WHERE: KINDNAME on process PID, superstep N: WHAT". `where` may be NULL, and `pid` -1. */
report_line bspi_compose_report(const char *where, const char *kind, const char *name, int pid,
                                const char *what);

/* Ends the line. In one write, so that the reports of several processes do not mix, and past
 * stdio, whose locks a process that has crashed or is stuck may hold. */
void bspi_write_report(const char *text);

#endif
