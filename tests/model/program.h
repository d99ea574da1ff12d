/* A BSP program as data: all that the model and the replay have in common.
 *
 * Each process has MEMORY_BYTES of memory, and an address is an offset into it. Each call has a
 * result, which the model computes and the replay compares.
 *
 * A new kind of call needs a case in each of machine.c (its meaning), replay.c (the real call),
 * generate.c (when to make it) and show.c. */
#ifndef TESTS_MODEL_PROGRAM_H
#define TESTS_MODEL_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MAX_PROCESSES = 32, MEMORY_BYTES = 6 << 20, EVERYONE = UINT8_MAX };

#define NULL_ADDRESS UINT32_MAX
/* As a source: the payload that the last HPMOVE of this superstep gave. */
#define IN_QUEUE (UINT32_MAX - 1)
#define NO_MESSAGE UINT64_MAX

typedef enum {
  /* Made by EVERYONE */
  SYNC,
  COLLECTIVE, /* these three end the superstep too; see collectives.h */
  SPLIT,
  JOIN,
  PUSH,
  POP,
  SET_TAGSIZE,
  /* Made by one process */
  PUT,
  HPPUT,
  GET,
  HPGET,
  DIRECT_GET,
  SEND,
  HPSEND,
  QSIZE,
  GET_TAG,
  MOVE,
  HPMOVE,
  /* The program's own work */
  FILL,
  DELAY,
  CHECK_MEMORY,
  CHECK_QUEUE, /* empties the queue by bsp_hpmove, and reads all that it gave in this superstep */
} call_kind;

typedef struct {
  uint8_t kind, pid, other;
  uint32_t size;  /* bytes; microseconds for DELAY */
  uint32_t local; /* the caller's source or destination */
  union {
    struct {
      uint32_t area;
      union {
        uint32_t offset, variant;
      };
    };
    uint32_t tag;
    uint32_t pattern;
    uint32_t members; /* a bit for each pid */
    struct {          /* see area_on */
      uint32_t null_on;
      uint16_t address_step, size_step;
    };
  };
  uint64_t result;
} call;

typedef struct {
  uint32_t address, size;
} region;

/* What a PUSH or a POP names on one process. */
static inline region area_on(const call *change, unsigned pid) {
  if (change->null_on >> pid & 1) return (region){NULL_ADDRESS, 0};
  uint32_t less = pid % 3 * change->size_step;
  return (region){change->local + pid * change->address_step,
                  change->size > less ? change->size - less : 0};
}

static inline uint64_t mix(uint64_t digest, uint64_t word) {
  digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return digest ^ digest >> 32;
}

static inline uint64_t mix_bytes(uint64_t digest, const char *bytes, size_t nbytes) {
  size_t done = 0;
  for (uint64_t word; done + sizeof word <= nbytes; done += sizeof word) {
    memcpy(&word, bytes + done, sizeof word);
    digest = mix(digest, word);
  }
  for (; done < nbytes; done++) digest = mix(digest, (unsigned char)bytes[done]);
  return mix(digest, nbytes);
}

static inline void fill(char *bytes, size_t nbytes, uint64_t pattern) {
  size_t done = 0;
  for (uint64_t word; done + sizeof word <= nbytes; done += sizeof word) {
    word = mix(~pattern << 32, done);
    memcpy(bytes + done, &word, sizeof word);
  }
  for (; done < nbytes; done++) bytes[done] = (char)mix(~pattern << 32, done);
}

#endif
