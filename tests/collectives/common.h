/* What the test programs of collectives and groups share. */
#ifndef TESTS_COLLECTIVES_COMMON_H
#define TESTS_COLLECTIVES_COMMON_H

#include "../programs/scenario.h"

#include <bsp_level1.h>
#include <bspx.h>
#include <stdbool.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { GUARD = 16, UNWRITTEN = 0xee };

/* Has GUARD more bytes, for is_unwritten. */
static inline void *allocate(size_t nbytes) {
  void *memory = malloc(nbytes + GUARD);
  EXPECT(memory);
  return memset(memory, UNWRITTEN, nbytes + GUARD);
}

static inline bool is_unwritten(const void *bytes, size_t nbytes) {
  for (size_t i = 0; i < nbytes; i++)
    if (((const unsigned char *)bytes)[i] != UNWRITTEN) return false;
  return true;
}

static inline uint64_t noise(size_t position, int seed) {
  uint64_t mixed = (position + 1) * 0x9e3779b97f4a7c15 + (uint64_t)seed * 0xbf58476d1ce4e5b9;
  return (mixed ^ mixed >> 29) * 0x94d049bb133111eb >> 1;
}

/* Bytes that depend on the seed and on their position. */
static inline void *fill(void *bytes, size_t nbytes, int seed) {
  for (size_t i = 0; i < nbytes; i += 8) {
    uint64_t word = noise(i, seed);
    if (nbytes - i >= 8)
      memcpy((char *)bytes + i, &word, 8);
    else
      memcpy((char *)bytes + i, &word, nbytes - i);
  }
  return bytes;
}

static inline bool is_filled(const void *bytes, size_t nbytes, int seed) {
  for (size_t i = 0; i < nbytes; i += 8) {
    uint64_t word = noise(i, seed);
    const char *at = (const char *)bytes + i;
    if (nbytes - i >= 8 ? memcmp(at, &word, 8) != 0 : memcmp(at, &word, nbytes - i) != 0)
      return false;
  }
  return true;
}

void check_moves(int root, size_t nbytes);
void check_rootless_moves(size_t nbytes);
void check_reductions(int first_root, size_t nbytes);
void check_operators(void);
void check_level1(void);
void check_supersteps(size_t nbytes);
uint64_t digest_of_float_sums(void);

#endif
