/* glibc puts two words before each block: one that belongs to the block before, and the size of
 * the chunk with three flags. Small chunks tile the heap; a large one is a mapping of its own.
 * With any other allocator these walks find nothing, and pointers are reported as not carried. */
#include "bsp/globals/heap.h"

#include "bsp/globals/lookup.h"
#include "support/fail.h"
#include "support/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const char *__asan_locate_address(const void *address, char *name, size_t name_size,
                                         char **start, size_t *size) __attribute__((weak));
extern int __sanitizer_get_ownership(const void *block) __attribute__((weak));
extern size_t __asan_get_alloc_stack(const void *block, void **trace, size_t size, int *thread)
    __attribute__((weak));
extern void *__libc_stack_end;

enum { HEADER = 2 * WORD, PREVIOUS_IN_USE = 1, MAPPED = 2, FLAGS = 7 };
enum { INDEX_STEP = 256 };

typedef struct {
  address_range *spans;
  size_t count, capacity;
} range_list;

typedef struct {
  address_range span;
  bool unsearched; /* anonymous memory, which may hold large chunks */
  range_list blocks;
} memory_mapping;

struct heap_census {
  memory_mapping *mappings;
  size_t nmappings;
  range_list small, declared;
  address_range stack;
  address_range indexed; /* from the first small block to the end of the last */
  uint32_t *index;       /* for each INDEX_STEP of that, how many of them end before it */
  size_t *small_marks;
  lookup_table other_marks;
};

static void append(range_list *list, address_range span) {
  list->spans = bspi_extend(list->spans, &list->capacity, list->count + 1, sizeof span);
  list->spans[list->count++] = span;
}

static size_t size_field(const char *chunk) { return word_at(chunk + WORD); }

/* Stores up to `room` of the blocks in use, and returns how many there are: none unless the chunks
 * tile the heap exactly. A heap that has a successor ends with an empty chunk. */
static size_t walk_small_chunks(char *start, const char *end, address_range *blocks, size_t room) {
  size_t count = 0;
  for (char *chunk = start; chunk + HEADER <= end;) {
    size_t size = size_field(chunk) & ~(size_t)FLAGS, left = (size_t)(end - chunk);
    if (size == left || (!size && left <= (size_t)2 * HEADER && count)) return count;
    if (size < HEADER || size % HEADER || size > left - HEADER) break;
    if (size_field(chunk + size) & PREVIOUS_IN_USE) {
      if (count < room) blocks[count] = (address_range){chunk + HEADER, size - WORD};
      count++;
    }
    chunk += size;
  }
  return 0;
}

static range_list small_blocks(char *start) {
  range_list list = {.capacity = walk_small_chunks(start, sbrk(0), NULL, 0) + 64};
  list.spans = bspi_allocate(list.capacity, sizeof(address_range));
  list.count = smaller(walk_small_chunks(start, sbrk(0), list.spans, list.capacity), list.capacity);
  return list;
}

/* A survey asks several times for each pointer, and a binary search would be most of its time. */
static void index_small_blocks(heap_census *heap) {
  const address_range *blocks = heap->small.spans;
  size_t count = heap->small.count;
  if (!count) return;
  heap->indexed =
      (address_range){blocks->start, (size_t)(span_end(blocks[count - 1]) - blocks->start) + 1};
  size_t steps = (heap->indexed.size - 1) / INDEX_STEP + 1;
  heap->index = bspi_reallocate(NULL, steps, sizeof *heap->index);
  for (size_t step = 0, before = 0; step < steps; step++) {
    while (span_end(blocks[before]) < blocks->start + step * INDEX_STEP) before++;
    heap->index[step] = (uint32_t)smaller(before, UINT32_MAX);
  }
  heap->small_marks = bspi_allocate(count, sizeof *heap->small_marks);
}

/* `address` lies in the indexed range. */
static const address_range *small_block_at(const heap_census *heap, const char *address) {
  const address_range *block =
      &heap->small.spans[heap->index[(size_t)(address - heap->indexed.start) / INDEX_STEP]];
  while (span_end(*block) < address) block++;
  return block->start <= address ? block : NULL;
}

/* Other threads have heaps of their own, from which the main thread too gets the blocks that it has
 * freed for them, as inside Open MPI 5. Such a heap starts with its arena's address, its
 * predecessor's and its size. The chunks follow after a distance that depends on the version.
 * Returns the heap's size, or 0 if there is none at `start`. */
static size_t add_thread_heap(range_list *list, char *start, size_t room) {
  enum { ALIGNMENT = 64 << 20, LONGEST_PREFACE = 4096 };
  size_t size = word_at(start + (size_t)2 * WORD), arena = word_at(start) % ALIGNMENT;
  if ((uintptr_t)start % ALIGNMENT || !arena || arena > LONGEST_PREFACE || size > room) return 0;
  for (char *first = start + HEADER; first < start + LONGEST_PREFACE; first += HEADER) {
    size_t count = walk_small_chunks(first, start + size, NULL, 0);
    if (!count) continue;
    list->spans =
        bspi_extend(list->spans, &list->capacity, list->count + count, sizeof *list->spans);
    list->count +=
        smaller(walk_small_chunks(first, start + size, list->spans + list->count, count), count);
    return round_up(size, (size_t)getpagesize());
  }
  return 0;
}

/* memalign writes a second header further on, whose first word is the distance to the first. */
static address_range large_block(char *chunk, size_t size) {
  for (size_t aligned = (size_t)2 * HEADER; aligned < size; aligned *= 2) {
    size_t lead = round_up((uintptr_t)chunk + HEADER, aligned) - HEADER - (uintptr_t)chunk;
    if (lead && lead + HEADER < size && word_at(chunk + lead) == lead &&
        size_field(chunk + lead) == ((size - lead) | MAPPED))
      return (address_range){chunk + lead + HEADER, size - lead - HEADER};
  }
  return (address_range){chunk + HEADER, size - HEADER};
}

/* The kernel merges neighbouring mappings, so one may hold several chunks and other things. */
static void find_large_blocks(memory_mapping *mapping) {
  size_t page = (size_t)getpagesize();
  mapping->unsearched = false;
  for (char *chunk = mapping->span.start; chunk < span_end(mapping->span);) {
    size_t size = size_field(chunk) ^ MAPPED, room = (size_t)(span_end(mapping->span) - chunk);
    bool found = !word_at(chunk) && size && size % page == 0 && size <= room;
    if (found) append(&mapping->blocks, large_block(chunk, size));
    chunk += found ? size : larger(add_thread_heap(&mapping->blocks, chunk, room), page);
  }
}

static void add_mapping(heap_census *heap, size_t *capacity, char *line) {
  char *field = line;
  uintptr_t start = strtoul(field, &field, 16), end = strtoul(field + 1, &field, 16);
  bool sanitizer_shadow = __asan_locate_address && end - start > (size_t)1 << 36;
  if (field[1] != 'r' || sanitizer_shadow) return;
  memory_mapping mapping = {.span = {as_address(start), end - start}};
  bool private_memory = strncmp(field, " rw-p", 5) == 0 && !strchr(field, '/');
  memory_mapping *last = heap->nmappings ? &heap->mappings[heap->nmappings - 1] : NULL;

  if (span_holds(mapping.span, __libc_stack_end)) {
    heap->stack = (address_range){mapping.span.start, (uintptr_t)__libc_stack_end - start};
  } else if (private_memory && !strstr(field, "[heap]")) {
    mapping.unsearched = true;
  }
  /* madvise and mlock split a mapping, even in the middle of a chunk. */
  if (last && span_end(last->span) == mapping.span.start && last->unsearched &&
      mapping.unsearched) {
    last->span.size += mapping.span.size;
    return;
  }
  heap->mappings = bspi_extend(heap->mappings, capacity, heap->nmappings + 1, sizeof mapping);
  heap->mappings[heap->nmappings++] = mapping;
}

static FILE *open_proc(const char *path) {
  FILE *file = fopen(path, "re");
  if (!file)
    bspi_fail("cannot carry the program's globals without %s: %s. Set BSP_GLOBALS=off if the other "
              "processes need none.",
              path, strerror(errno));
  return file;
}

/* Field 47 of /proc/self/stat; the second one ends with the last bracket. */
static char *start_of_heap(void) {
  char line[2048] = "";
  FILE *stat = open_proc("/proc/self/stat");
  const char *field = fgets(line, sizeof line, stat) ? strrchr(line, ')') : NULL;
  fclose(stat);
  for (int i = 2; field && i < 47; i++) field = strchr(field + 1, ' ');
  return field ? as_address(round_up(strtoul(field, NULL, 10), HEADER)) : NULL;
}

address_range bspi_heap_extent(void) {
  char *start = start_of_heap(), *end = sbrk(0);
  /* Under valgrind, the break is not the kernel's. */
  return (address_range){start, start && start < end ? (size_t)(end - start) : 0};
}

static memory_mapping *mapping_of(const heap_census *heap, const char *address) {
  if (!address) return NULL;
  return bsearch(address, heap->mappings, heap->nmappings, sizeof(memory_mapping), span_search);
}

heap_census *bspi_heap_census(void) {
  heap_census *heap = bspi_allocate(1, sizeof *heap);
  FILE *maps = open_proc("/proc/self/maps");
  char *line = NULL;
  size_t length = 0, capacity = 0;
  while (getline(&line, &length, maps) > 0) add_mapping(heap, &capacity, line);
  free(line);
  fclose(maps);

  char *start = start_of_heap();
  if (!__asan_locate_address && mapping_of(heap, start)) heap->small = small_blocks(start);
  index_small_blocks(heap);
  return heap;
}

void bspi_heap_free(heap_census *heap) {
  for (size_t i = 0; i < heap->nmappings; i++) free(heap->mappings[i].blocks.spans);
  free(heap->mappings);
  free(heap->small.spans);
  free(heap->index);
  free(heap->small_marks);
  bspi_lookup_clear(&heap->other_marks);
  free(heap->declared.spans);
  free(heap);
}

void bspi_heap_declare(heap_census *heap, address_range block) { append(&heap->declared, block); }

static int in_or_just_behind(const void *address, const void *element) {
  return address == span_end(*(const address_range *)element) ? 0 : span_search(address, element);
}

static const address_range *search(const range_list *list, const char *address) {
  if (!list->count) return NULL;
  return bsearch(address, list->spans, list->count, sizeof(address_range), in_or_just_behind);
}

static address_range sanitizer_block(const char *address) {
  address_range block = {0};
  if (strcmp(__asan_locate_address(address, NULL, 0, &block.start, &block.size), "heap") != 0 ||
      !__sanitizer_get_ownership(block.start) || in_or_just_behind(address, &block) != 0)
    return (address_range){0};
  return block;
}

address_range bspi_heap_block(heap_census *heap, const char *address) {
  if (span_holds(heap->indexed, address)) {
    const address_range *block = small_block_at(heap, address);
    return block ? *block : (address_range){0};
  }
  memory_mapping *mapping = mapping_of(heap, address);
  if (!mapping && address) mapping = mapping_of(heap, address - 1);
  if (!mapping) return (address_range){0};
  if (span_holds(mapping->span, __libc_stack_end)) {
    for (size_t i = 0; i < heap->declared.count; i++)
      if (span_holds(heap->declared.spans[i], address)) return heap->declared.spans[i];
    return (address_range){0};
  }
  if (__asan_locate_address) return sanitizer_block(address);

  if (mapping->unsearched) find_large_blocks(mapping);
  const address_range *block = search(&mapping->blocks, address);
  return block ? *block : (address_range){0};
}

size_t *bspi_heap_mark(heap_census *heap, const char *start) {
  if (!span_holds(heap->indexed, start)) return bspi_lookup(&heap->other_marks, start, 0);
  return &heap->small_marks[small_block_at(heap, start) - heap->small.spans];
}

bool bspi_heap_is_among_small(const heap_census *heap, const char *address) {
  return span_holds(heap->indexed, address);
}

const address_range *bspi_heap_small_blocks(const heap_census *heap, size_t *count) {
  *count = heap->small.count;
  return heap->small.spans;
}

/* A cache holds 7 blocks of a size, and hands them out before any other. */
bool bspi_heap_is_cached(address_range block) {
  if (block.size > LARGEST_CACHED || __asan_locate_address) return false;
  void *volatile taken[8];
  bool cached = false;
  for (int i = 0; i < 8; i++) cached |= (taken[i] = malloc(block.size)) == block.start;
  for (int i = 8; i-- > 0;) free(taken[i]);
  return cached;
}

bool bspi_heap_readable(const heap_census *heap, const char *address) {
  return span_holds(heap->indexed, address) || mapping_of(heap, address);
}

address_range bspi_stack_above(const heap_census *heap, char *address) {
  if (!span_holds(heap->stack, address)) return (address_range){0};
  return (address_range){address, (size_t)(span_end(heap->stack) - address)};
}

const char *bspi_heap_allocator(const char *block) {
  void *caller = NULL;
  int thread = 0;
  Dl_info about;
  if (!__asan_get_alloc_stack || !__sanitizer_get_ownership(block) ||
      !__asan_get_alloc_stack(block, &caller, 1, &thread) || !dladdr(caller, &about) ||
      !about.dli_sname)
    return NULL;
  bool is_new = strcmp(about.dli_sname, "_Znwm") == 0 || strcmp(about.dli_sname, "_Znam") == 0;
  return is_new ? about.dli_saddr : NULL;
}
