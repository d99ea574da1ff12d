#ifndef BSP_CRASH_H
#define BSP_CRASH_H

/* While a section lasts, a crash is reported before it ends the process. */
void bspi_watch_for_crashes(void);
void bspi_stop_watching_for_crashes(void);

/* For a rank about to exit: its destructors may try to release what only process 0 has. */
void bspi_forgive_traps(void);

#endif
