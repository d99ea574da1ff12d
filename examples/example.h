/* Small helpers that the examples share. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <bsp.h>

/* Zeroed memory. */
static inline void *allocate(size_t count, size_t size) {
  void *array = calloc(count + 1, size); /* calloc(0) may give NULL */
  if (!array) bsp_abort("No memory for %zu elements of %zu bytes.\n", count, size);
  return array;
}

/* The program's argument number `position`, or `preset` if there is none. */
static inline size_t argument(int argc, char **argv, int position, size_t preset, size_t least,
                              size_t most) {
  if (argc <= position) return preset;
  char *end;
  const size_t value = strtoul(argv[position], &end, 10);
  if (*end || end == argv[position] || value < least || value > most)
    bsp_abort("Argument %d must be a number from %zu to %zu, not '%s'.\n", position, least, most,
              argv[position]);
  return value;
}

/* The block distribution: process s has the elements from block_start(s) to before that of s + 1.
 */
static inline size_t block_start(int s, size_t n) { return n * (size_t)s / (size_t)bsp_nprocs(); }
static inline size_t block_length(int s, size_t n) {
  return block_start(s + 1, n) - block_start(s, n);
}

#endif
