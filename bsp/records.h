/* What a table holds:
 *
 *   puts and messages, in call order | get requests | their size | message_totals | parts byte
 *
 * The last byte says which of these are there. Each record starts at a multiple of 8. */
#ifndef BSP_RECORDS_H
#define BSP_RECORDS_H

#include "bsp/call.h"
#include "support/copy.h"
#include "support/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { HAS_PUTS = 1, HAS_GETS = 2, HAS_MESSAGES = 4 };
/* Never in a parts byte: a collective's piece, which may follow a table, ends with it. */
enum { ENDS_PIECE = 128 };

/* A registration's number, the same on all processes. 0 is none. */
typedef uint32_t slot_number;

/* A short put is this and its data; a short get request is this alone. */
typedef struct __attribute__((may_alias)) {
  uint32_t offset; /* a message keeps a tag of up to 4 bytes here, a wide record its slot */
  uint16_t kind;   /* the slot, or one of those below */
  uint16_t size;
} record;

enum {
  SHORT_SLOTS = 0xfff0,
  WIDE_TRANSFER = SHORT_SLOTS,
  LOANED_TRANSFER, /* a put's data is the address of its source; so is a get's reply */
  SHORT_MESSAGE,
  WIDE_MESSAGE,
};

enum { MAX_SHORT_OFFSET = INT32_MAX, MAX_SHORT_SIZE = UINT16_MAX };

typedef struct __attribute__((may_alias)) {
  record head;
  uint64_t size, offset;
} wide_record;

typedef struct {
  uint64_t count, payload_bytes;
} message_totals;

/* A slot above an offset. A transfer continues another if its place is where that one ends. */
typedef uint64_t short_place;

static inline short_place place_of(slot_number slot, size_t offset) {
  return (short_place)slot << 32 | offset;
}

static inline bool is_short(slot_number slot, size_t offset, size_t size) {
  return slot < SHORT_SLOTS && offset <= MAX_SHORT_OFFSET && size <= MAX_SHORT_SIZE;
}

/* Written as one word; the byte order is checked by configure. */
static inline void write_record(record *at, short_place place, size_t size) {
  uint64_t word = place | (uint64_t)size << 48;
  memcpy(at, &word, sizeof word);
}

static inline char *align(const void *address, uintptr_t boundary) {
  return (char *)(((uintptr_t)address + boundary - 1) & ~(boundary - 1));
}

/* Where `size` bytes go, from a multiple of 8, so that any type that fits in them is aligned. */
static inline char *align_for(char *cursor, size_t size) {
  return size >= 16 ? align(cursor, 16) : cursor;
}

typedef struct {
  char *tag, *payload;
  size_t size;
} message;

/* The most that a message takes beyond its tag and payload. */
enum { MESSAGE_OVERHEAD = 7 + sizeof(wide_record) + 15 + 15 };

ALWAYS_INLINE message lay_out_message(record *head, size_t tag_size, size_t size) {
  char *rest = (char *)head + (size <= MAX_SHORT_SIZE ? sizeof(record) : sizeof(wide_record));
  if (LIKELY(tag_size <= sizeof head->offset))
    return (message){(char *)head, align_for(rest, size), size};
  char *tag = align_for(rest, tag_size);
  return (message){tag, align_for(tag + round_up(tag_size, 8), size), size};
}

ALWAYS_INLINE message read_message(record *head, size_t tag_size) {
  if (LIKELY(head->kind == SHORT_MESSAGE)) return lay_out_message(head, tag_size, head->size);
  return lay_out_message(head, tag_size, ((wide_record *)head)->size);
}

static inline char *end_of_message(message laid_out) {
  return laid_out.payload + round_up(laid_out.size, 8);
}

static inline char *end_of_put(record *head) {
  if (head->kind < SHORT_SLOTS) return (char *)(head + 1) + round_up(head->size, 8);
  wide_record *wide = (wide_record *)head;
  return (char *)(wide + 1) +
         (head->kind == LOANED_TRANSFER ? sizeof(void *) : round_up(wide->size, 8));
}

/* From `piece` to twice as many bytes, as two pieces that may overlap. */
ALWAYS_INLINE void copy_ends(char *to, const char *from, size_t size, size_t piece) {
  memcpy(to, from, piece);
  memcpy(to + size - piece, from + size - piece, piece);
}

/* memcpy, without the call for scalars and small structures. */
ALWAYS_INLINE void copy_bytes(void *to, const void *from, size_t size) {
#ifdef __OPTIMIZE__ /* else GCC warns of the branches that a constant size rules out */
  if (size == 8)
    memcpy(to, from, 8);
  else if (size - 4 <= 4)
    copy_ends(to, from, size, 4);
  else if (size - 8 <= 8)
    copy_ends(to, from, size, 8);
  else if (size - 16 <= 16)
    copy_ends(to, from, size, 16);
  else if (size - 32 <= 32)
    copy_ends(to, from, size, 32);
  else
#endif
    memcpy(to, from, size);
}

/* Calls a fast path, whose last argument is the size, as a constant where that is a scalar's or a
 * pair's. False unless the size is from 1 to `most`. */
#define BY_SIZE(size, most, quickly, ...)                                                          \
  (LIKELY((size) == 8) ? quickly(__VA_ARGS__, 8)                                                   \
   : (size) == 4       ? quickly(__VA_ARGS__, 4)                                                   \
   : (size) == 16      ? quickly(__VA_ARGS__, 16)                                                  \
                       : (size)-1 < (most) && quickly(__VA_ARGS__, size))

/* A shared table's lines come from another core, so fetch them well ahead. */
enum { PREFETCH_DISTANCE = 1024 };

static inline void prefetch_to_read(const void *cursor) {
  __builtin_prefetch((const char *)cursor + PREFETCH_DISTANCE);
}

#endif
