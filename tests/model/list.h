/* Growing arrays: any struct with the members `items`, `count` and `capacity`. */
#ifndef TESTS_MODEL_LIST_H
#define TESTS_MODEL_LIST_H

#include <stdio.h>
#include <stdlib.h>

#define LIST_OF(type)                                                                              \
  struct {                                                                                         \
    __typeof__(type) *items;                                                                       \
    size_t count, capacity;                                                                        \
  }

#define APPEND(list, ...)                                                                          \
  ((list).items = with_room((list).items, (list).count, &(list).capacity, sizeof *(list).items),   \
   (list).items[(list).count++] = __VA_ARGS__)

static inline void *resized(void *old, size_t nbytes) {
  void *memory = realloc(old, nbytes ? nbytes : 1);
  if (memory) return memory;
  perror("realloc");
  abort();
}

static inline void *with_room(void *items, size_t count, size_t *capacity, size_t size) {
  if (count < *capacity) return items;
  *capacity = 2 * count + 8;
  return resized(items, *capacity * size);
}

#endif
