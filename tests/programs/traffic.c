/* Traffic that strains a transport between hosts. Without an argument, it checks all that arrives.
 * With "killed", the last process dies by SIGKILL while the others wait for it. */
#include <bsp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 20000, PIECES = 2 };

static int pid, nprocs;
static uint64_t *source, *target;

static uint64_t word_of(int step, int from, int to, size_t index) {
  return (uint64_t)step << 48 | (uint64_t)from << 36 | (uint64_t)to << 24 | index;
}

typedef enum { TO_RIGHT, TO_ALL, FROM_ONE, TO_ONE, SHAPES } shape;

static int talks(shape form, int root, int from, int to) {
  switch (form) {
  case TO_RIGHT: return to == (from + 1) % nprocs;
  case FROM_ONE: return from == root;
  case TO_ONE: return to == root;
  default: return 1;
  }
}

/* In pieces, so that a pair has several loans, which must keep their order. */
static void superstep(int step, shape form, size_t words) {
  for (int to = 0; to < nprocs; to++) {
    if (!talks(form, step % nprocs, pid, to)) continue;
    uint64_t *row = source + (size_t)to * MOST_WORDS;
    for (size_t i = 0; i < words; i++) row[i] = word_of(step, pid, to, i);
    for (size_t piece = 0; piece < PIECES; piece++) {
      size_t first = words * piece / PIECES, end = words * (piece + 1) / PIECES;
      (step % 2 ? bsp_hpput : bsp_put)(to, row + first, target,
                                       ((size_t)pid * MOST_WORDS + first) * sizeof *row,
                                       (end - first) * sizeof *row);
    }
  }
  bsp_sync();
  for (int from = 0; from < nprocs; from++)
    for (size_t i = 0; i < words && talks(form, step % nprocs, from, pid); i++)
      if (target[(size_t)from * MOST_WORDS + i] != word_of(step, from, pid, i))
        bsp_abort("superstep %d: word %zu from %d is wrong on %d\n", step, i, from, pid);
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  pid = bsp_pid(), nprocs = bsp_nprocs();
  size_t bytes = (size_t)nprocs * MOST_WORDS * sizeof(uint64_t);
  source = malloc(bytes), target = malloc(bytes);
  bsp_push_reg(target, bytes);
  bsp_sync();
  if (argc > 1 && !strcmp(argv[1], "killed") && pid == nprocs - 1) raise(SIGKILL);

  /* Around the sizes from which a table goes direct, and up to loans. */
  static const size_t WORDS[] = {1,  10,  21,  22,  44,  45,   46,
                                 47, 254, 509, 510, 511, 2100, MOST_WORDS};
  int step = 0;
  for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++)
    for (int round = 0; round < 2 * SHAPES; round++)
      superstep(step++, (shape)(round / 2), WORDS[i]);
  free(source);
  free(target);
  bsp_end();
  printf("%d supersteps are right on %d processes\n", step, nprocs);
}
