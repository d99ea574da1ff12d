#ifndef SUPPORT_HASH_H
#define SUPPORT_HASH_H

#include <stdint.h>

/* 2^64 divided by the golden ratio: multiplying by it spreads evenly spaced keys best. */
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* One-to-one in each argument, so sequences that differ in one place never collide. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * GOLDEN_RATIO;
  hash = (hash ^ hash >> 32) * GOLDEN_RATIO;
  return (hash ^ hash >> 29) + 1;
}

static inline uint64_t hash_text(const char *text) {
  uint64_t hash = 0;
  for (; *text; text++) hash = hash_word(hash, (unsigned char)*text);
  return hash;
}

#endif
