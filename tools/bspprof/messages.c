#include "tools/bspprof/messages.h"

#include "support/memory.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>

void bspi_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("bspprof: ", stderr);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  putc('\n', stderr);
  exit(EXIT_FAILURE);
}

char *formatted(const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  if (vasprintf(&text, format, arguments) < 0) bspi_fail("there is no memory left.");
  va_end(arguments);
  return text;
}

void make_printable(char *text) {
  json_t *as_utf8 = json_string(text);
  for (unsigned char *byte = (unsigned char *)text; *byte; byte++) {
    if (*byte == 0xc2 && byte[1] >= 0x80 && byte[1] < 0xa0) byte[0] = byte[1] = '?'; /* C1 */
    if (*byte < ' ' || *byte == 0x7f || (*byte > 0x7f && !as_utf8)) *byte = '?';
  }
  json_decref(as_utf8);
}

void add_sentence(sentences *list, char *text) {
  make_printable(text);
  list->lines = bspi_extend(list->lines, &list->capacity, list->count + 1, sizeof text);
  list->lines[list->count++] = text;
}

void free_sentences(sentences *list) {
  while (list->count) free(list->lines[--list->count]);
  free(list->lines);
}

static figure in_units(double value, double step, const char *const *unit) {
  figure shown = {"0"};
  for (; value >= step - 0.5 && unit[1]; unit++) value /= step;
  if (value >= 0.5)
    snprintf(shown.text, sizeof shown.text, value < 999.5 ? "%.3g %s" : "%.0f %s", value, *unit);
  return shown;
}

figure as_time(double seconds) {
  return in_units(seconds * 1e9, 1000, (const char *[]){"ns", "us", "ms", "s", NULL});
}

figure as_bytes(double bytes) {
  return in_units(bytes, 1024, (const char *[]){"B", "KiB", "MiB", "GiB", "TiB", NULL});
}
