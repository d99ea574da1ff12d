/* Where the logs lie: in the profile file, or in private memory where that is out of reach. */
#ifndef BSP_PROFILE_FILE_H
#define BSP_PROFILE_FILE_H

#include "bsp/profile/format.h"

typedef struct {
  const profile_head *file;
  log_parts log;    /* all zero bytes in a run's first section */
  uint64_t section; /* a number that no other section of this run has */
} open_log;

/* Both are collective over the section, on the side lane. The first ends with a barrier. */
open_log bspi_open_log(void);
void bspi_close_log(void);

/* Fills a text field of the file, and cuts no character of UTF-8 in two. */
static inline void copy_text(char *field, size_t size, const char *text) {
  size_t length = strnlen(text, size - 1);
  while (length && (text[length] & 0xc0) == 0x80) length--;
  memcpy(field, text, length);
  memset(field + length, 0, size - length);
}

#endif
