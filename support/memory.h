/* Allocation that ends the job, naming the size, when memory cannot be had. */
#ifndef SUPPORT_MEMORY_H
#define SUPPORT_MEMORY_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

/* Zeroed. Release with free. */
void *bspi_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *bspi_reallocate(void *old, size_t count, size_t size) __attribute__((returns_nonnull));

/* Both return `array`, grown geometrically so that it holds `count` elements. The second zeroes the
 * new ones, and so takes memory for all of them at once. */
void *bspi_make_room(void *array, size_t *capacity, size_t count, size_t size)
    __attribute__((returns_nonnull));
void *bspi_extend(void *array, size_t *capacity, size_t count, size_t size)
    __attribute__((returns_nonnull));

_Noreturn void bspi_out_of_memory(size_t nbytes);

static inline size_t round_up(size_t value, size_t power_of_two) {
  return (value + power_of_two - 1) & ~(power_of_two - 1);
}

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t larger(size_t a, size_t b) { return a > b ? a : b; }

/* Makes room for the report that ends the process. */
void bspi_release_reserve(void);

#endif
