/* A line on the terminal that says how far the run is. Nothing, if there is no terminal. */
#ifndef BSPPROBE_PROGRESS_H
#define BSPPROBE_PROGRESS_H

void show_progress(const char *transport, const char *activity, double share);
void clear_progress(void);

#endif
