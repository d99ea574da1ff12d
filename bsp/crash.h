#ifndef BSP_CRASH_H
#define BSP_CRASH_H

/* From now on, a crash of this process is reported before it takes its course. */
void bspi_watch_for_crashes(void);

/* For a rank about to exit: its destructors may try to release what only process 0 has. */
void bspi_forgive_traps(void);

#endif
