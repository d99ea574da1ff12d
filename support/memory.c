#include "support/memory.h"

#include "support/fail.h"

#include <stdlib.h>
#include <string.h>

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

void *bspi_extend(void *array, size_t *capacity, size_t count, size_t size) {
  if (array && count <= *capacity) return array;
  size_t grown = larger(larger(count, 4), 2 * *capacity);
  char *elements = bspi_reallocate(array, grown, size);
  memset(elements + *capacity * size, 0, (grown - *capacity) * size);
  *capacity = grown;
  return elements;
}
