/* Pieces of text. bspi_fail prints its cause and ends bspprof with status 1. */
#ifndef TOOLS_BSPPROF_MESSAGES_H
#define TOOLS_BSPPROF_MESSAGES_H

#include "support/fail.h"

#include <stddef.h>

/* Release with free. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Puts '?' for control characters, and for all but ASCII if the text is not UTF-8. */
void make_printable(char *text);

typedef struct {
  char **lines;
  size_t count, capacity;
} sentences;

/* Takes the text over. */
void add_sentence(sentences *list, char *text);
void free_sentences(sentences *list);

typedef struct {
  char text[48];
} figure;

/* Three digits and a unit. */
figure as_time(double seconds);
figure as_bytes(double bytes);

static inline const char *plural(double count) { return count == 1 ? "" : "s"; }

#endif
