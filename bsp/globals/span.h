/* Ranges of this process's memory, and reading them behind the program's back. */
#ifndef BSP_GLOBALS_SPAN_H
#define BSP_GLOBALS_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WORD = sizeof(void *) };

typedef struct {
  char *start;
  size_t size;
} address_range;

static inline char *span_end(address_range span) { return span.start + span.size; }

static inline bool span_holds(address_range span, const void *address) {
  return (uintptr_t)address - (uintptr_t)span.start < span.size;
}

static inline char *as_address(uintptr_t word) { return (char *)word; }

/* Also reads the padding that AddressSanitizer puts between variables, as memcpy may not. */
__attribute__((no_sanitize("address"))) static inline uintptr_t word_at(const void *address) {
  typedef uintptr_t __attribute__((may_alias, aligned(1))) any_word;
  return *(const volatile any_word *)address;
}

static inline char *pointer_at(const void *address) { return as_address(word_at(address)); }

/* For qsort and bsearch, on elements that begin with an address_range. */
static inline int span_order(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const address_range *)left)->start,
            b = (uintptr_t)((const address_range *)right)->start;
  return (a > b) - (a < b);
}

static inline int span_search(const void *address, const void *element) {
  const address_range *span = element;
  if (span_holds(*span, address)) return 0;
  return (uintptr_t)address < (uintptr_t)span->start ? -1 : 1;
}

#endif
