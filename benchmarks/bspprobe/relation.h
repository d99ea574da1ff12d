/* h-relations: which calls one process makes, so that none sends or receives more than h words and
 * some process does move h. */
#ifndef BSPPROBE_RELATION_H
#define BSPPROBE_RELATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { TOTAL, SHIFT, ONE_TO_ALL, ALL_TO_ONE, RANDOM, PATTERN_COUNT } pattern;
extern const char *const pattern_names[PATTERN_COUNT];

/* As `call_words`: each partner's share goes in one call. */
enum { WHOLE_SHARE = 0 };

typedef struct {
  pattern shape;
  size_t h, call_words;
  bool pulled; /* the receivers make the calls, as with gets */
} relation;

/* Offsets and sizes count words. The calls leave gaps at their destination, since the library would
 * merge those that touch. */
typedef struct {
  int partner;
  uint32_t from, to, words;
} transfer;

size_t most_transfers(relation wanted, int p);
/* The words that the source and the destination each need. */
size_t area_words(relation wanted, int p);
/* Fills `calls`, which has room for most_transfers, and returns their number. */
size_t plan_relation(relation wanted, int p, int pid, transfer *calls);

#endif
