/* The input and the check of the two sorting examples. */
#ifndef KEYS_H
#define KEYS_H

#include "example.h"

#include <bspx.h>

typedef uint64_t key;
typedef struct {
  key *at;
  size_t count;
} keys;

/* Looks random, and is one-to-one. */
static inline key scramble(key value) {
  value = (value + 1) * UINT64_C(0x9e3779b97f4a7c15);
  return (value ^ value >> 31) * UINT64_C(0xd6e8feb86659fd93);
}

static inline int compare_keys(const void *a, const void *b) {
  return (*(const key *)a > *(const key *)b) - (*(const key *)a < *(const key *)b);
}

static inline void sort_locally(keys mine) {
  if (mine.count) qsort(mine.at, mine.count, sizeof(key), compare_keys);
}

/* This process's block of n distinct keys. */
static inline keys make_keys(size_t n) {
  keys mine = {.count = block_length(bsp_pid(), n)};
  mine.at = allocate(mine.count, sizeof(key));
  for (size_t i = 0; i < mine.count; i++) mine.at[i] = scramble(block_start(bsp_pid(), n) + i);
  return mine;
}

/* The keys ascend through all processes, and their fingerprint is that of the input. */
static inline void check_sorted(keys mine, size_t n) {
  key largest = mine.count ? mine.at[mine.count - 1] : 0, previous, fingerprint = 0;
  bspx_exscan(&largest, &previous, 1, BSPX_UINT64, BSPX_MAX);
  for (size_t i = 0; i < mine.count; previous = mine.at[i++]) {
    if (mine.at[i] < previous) bsp_abort("Key %zu of process %d is out of order.\n", i, bsp_pid());
    fingerprint += scramble(mine.at[i]);
  }
  for (size_t i = block_start(bsp_pid(), n); i < block_start(bsp_pid() + 1, n); i++)
    fingerprint -= scramble(scramble(i));
  bspx_allreduce(&fingerprint, &fingerprint, 1, BSPX_UINT64, BSPX_SUM);
  if (fingerprint) bsp_abort("Keys were lost or changed.\n");
  if (bsp_pid() == 0) printf("Sorted %zu keys (p = %d).\n", n, bsp_nprocs());
}

#endif
