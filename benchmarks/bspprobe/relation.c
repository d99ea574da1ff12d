#include "benchmarks/bspprobe/relation.h"

#include "support/hash.h"

const char *const pattern_names[PATTERN_COUNT] = {"total", "shift", "one-to-all", "all-to-one",
                                                  "random"};

/* A pattern is a set of legs. In one leg a process sends to one other at most, and receives from
 * one other at most. The pieces of the h words take the legs in turn, or at random. */
static size_t leg_count(pattern shape, int p) {
  return shape == SHIFT || p == 1 ? 1 : (size_t)p - 1;
}

/* Whom `pid` names in its call for this piece, or -1 if it makes none. */
static int partner_for(relation wanted, size_t piece, int p, int pid) {
  if (p == 1) return 0;
  uint64_t draw = wanted.shape == RANDOM ? hash_word(wanted.h, piece) : piece;
  int other = 1 + (int)(draw % leg_count(wanted.shape, p));
  if (wanted.shape == ONE_TO_ALL || wanted.shape == ALL_TO_ONE) {
    bool root_calls = (wanted.shape == ONE_TO_ALL) != wanted.pulled;
    if (root_calls) return pid == 0 ? other : -1;
    return pid == other ? 0 : -1;
  }
  return (pid + (wanted.pulled ? p - other : other)) % p;
}

size_t most_transfers(relation wanted, int p) {
  if (wanted.call_words != WHOLE_SHARE)
    return (wanted.h + wanted.call_words - 1) / wanted.call_words;
  size_t legs = leg_count(wanted.shape, p);
  return wanted.h < legs ? wanted.h : legs;
}

size_t area_words(relation wanted, int p) { return wanted.h + most_transfers(wanted, p); }

static void shuffle(transfer *calls, size_t count, uint64_t seed) {
  for (size_t left = count; left > 1; left--) {
    transfer *chosen = &calls[hash_word(seed, left) % left], swapped = *chosen;
    *chosen = calls[left - 1];
    calls[left - 1] = swapped;
  }
}

size_t plan_relation(relation wanted, int p, int pid, transfer *calls) {
  size_t pieces = most_transfers(wanted, p), count = 0;
  for (size_t piece = 0, start = 0, end; piece < pieces; piece++, start = end) {
    end = wanted.call_words == WHOLE_SHARE ? wanted.h * (piece + 1) / pieces
                                           : start + wanted.call_words;
    if (end > wanted.h) end = wanted.h;
    int partner = partner_for(wanted, piece, p, pid);
    if (partner >= 0)
      calls[count++] =
          (transfer){partner, (uint32_t)start, (uint32_t)(start + piece), (uint32_t)(end - start)};
  }
  if (wanted.shape == RANDOM) shuffle(calls, count, (uint64_t)pid);
  return count;
}
