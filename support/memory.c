#include "support/memory.h"

#include "support/fail.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Address space only. Under ulimit -v even the stack cannot grow, and naming a line takes both
 * stack and heap. */
enum { RESERVE_BYTES = 4 << 20 };
static void *reserve = MAP_FAILED;

static __attribute__((constructor)) void hold_reserve(void) {
  reserve = mmap(NULL, RESERVE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void bspi_release_reserve(void) {
  if (reserve != MAP_FAILED) munmap(reserve, RESERVE_BYTES);
  reserve = MAP_FAILED;
}

void bspi_out_of_memory(size_t nbytes) {
  bspi_fail("cannot get %zu bytes of memory. Move less in one superstep, or raise the limit "
            "(ulimit -v).",
            nbytes);
}

void *bspi_allocate(size_t count, size_t size) {
  void *memory = calloc(larger(count, 1), size);
  if (!memory) bspi_out_of_memory(count * size);
  return memory;
}

void *bspi_reallocate(void *old, size_t count, size_t size) {
  void *memory = reallocarray(old, larger(count, 1), size);
  if (!memory) bspi_out_of_memory(count * size);
  return memory;
}

void *bspi_make_room(void *array, size_t *capacity, size_t count, size_t size) {
  if (array && count <= *capacity) return array;
  *capacity = larger(larger(count, 4), 2 * *capacity);
  return bspi_reallocate(array, *capacity, size);
}

void *bspi_extend(void *array, size_t *capacity, size_t count, size_t size) {
  size_t former = *capacity;
  char *elements = bspi_make_room(array, capacity, count, size);
  if (*capacity > former) memset(elements + former * size, 0, (*capacity - former) * size);
  return elements;
}
