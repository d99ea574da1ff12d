/* Ranges of this process's memory, and reading them behind the program's back. */
#ifndef BSP_GLOBALS_SPAN_H
#define BSP_GLOBALS_SPAN_H

#include "support/hash.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WORD = sizeof(void *), HASH_CHAINS = 8 };

typedef struct {
  char *start;
  size_t size;
} address_range;

static inline char *span_end(address_range span) { return span.start + span.size; }

static inline address_range span_after(address_range span, address_range head) {
  return (address_range){span_end(head), span.size - head.size};
}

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

/* The same for copying. */
__attribute__((no_sanitize("address"))) static inline void
copy_unchecked(volatile char *to, const char *from, size_t size) {
  typedef uintptr_t __attribute__((may_alias, aligned(1))) any_word;
  size_t done = 0;
  for (; done + WORD <= size; done += WORD)
    *(volatile any_word *)(to + done) = word_at(from + done);
  for (; done < size; done++) to[done] = from[done];
}

/* Never 0. */
static inline size_t span_hash(address_range span) {
  uint64_t hash = span.size;
  size_t done = 0;
  /* The processor works on independent chains at once. */
  if (span.size >= sizeof(uint64_t[4][HASH_CHAINS])) {
    uint64_t chains[HASH_CHAINS] = {0};
    while (done + sizeof chains <= span.size)
      for (int i = 0; i < HASH_CHAINS; i++, done += WORD)
        chains[i] = hash_word(chains[i], word_at(span.start + done));
    for (int i = 0; i < HASH_CHAINS; i++) hash = hash_word(hash, chains[i]);
  }
  for (; done + WORD <= span.size; done += WORD) hash = hash_word(hash, word_at(span.start + done));
  for (; done < span.size; done++) hash = hash_word(hash, (unsigned char)span.start[done]);
  return hash | 1;
}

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
