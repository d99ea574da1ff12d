#ifndef SUPPORT_COPY_H
#define SUPPORT_COPY_H

#include <stddef.h>
#include <string.h>

void bspi_overwrite(char *to, const char *from, size_t nbytes);

/* memcpy into lines that another core has read. An ordinary store first fetches its line from that
 * core, which takes four times as long as the copy when the cores share no cache. */
static inline void copy_into_table(void *to, const void *from, size_t nbytes) {
  if (nbytes < 1024)
    memcpy(to, from, nbytes);
  else
    bspi_overwrite(to, from, nbytes);
}

#endif
