/* Runs many sections, each with thousands of small blocks and two large ones to carry.
 * Memory must stay flat. */
#include "expect.h"

#include <bsp.h>
#include <malloc.h>

enum { CELLS = 3000, WRITTEN = 300, WARM = 10, ROUNDS = 60, LONG = 150000 };

static struct { long *written[WRITTEN], *cells[CELLS]; } all;
static long *even, *odd; /* longer than a piece of a parcel */
static int round_number;
static size_t in_use_when_warm;

static void spmd(void) {
  bsp_begin(bsp_nprocs());
  bsp_push_reg(&in_use_when_warm, sizeof in_use_when_warm);
  bsp_sync();
  for (int i = 0; i < CELLS; i++) EXPECT(all.cells[i][1] == i);
  for (long i = 0; i < LONG; i++)
    EXPECT(even[i] == 2 * i && odd[i] == (i < LONG / 2 ? 0 : 2 * i + 1));
  if (bsp_pid() == 1) {
    /* The next section fills these copies again. */
    odd[0] = even[LONG - 1] = -1;
    long *former = even;
    if (round_number % 3) even = odd;
    if (round_number % 3 == 1) odd = former;
    for (int i = 0; i < WRITTEN; i++) EXPECT(all.written[i][0]++ == 0);
    for (int i = 0; i < CELLS; i += 7) free(all.cells[i]);
    size_t in_use = mallinfo2().uordblks + mallinfo2().hblkhd;
    if (round_number == WARM) bsp_put(0, &in_use, &in_use_when_warm, 0, sizeof in_use);
    if (round_number == ROUNDS) puts(in_use <= in_use_when_warm + 200000 ? "flat" : "grows");
  }
  bsp_sync();
  bsp_end();
}

int main(int argc, char **argv) {
  bsp_init(spmd, argc, argv);
  for (int i = 0; i < WRITTEN; i++) all.written[i] = calloc(50, sizeof(long));
  for (int i = 0; i < CELLS; i++) {
    all.cells[i] = calloc(2, sizeof(long));
    if (all.cells[i]) all.cells[i][1] = i;
  }
  even = calloc(LONG, sizeof *even);
  odd = calloc(LONG, sizeof *odd);
  for (long i = 0; even && odd && i < LONG; i++) {
    even[i] = 2 * i;
    if (i >= LONG / 2) odd[i] = 2 * i + 1;
  }
  for (round_number = 0; round_number <= ROUNDS; round_number++) spmd();
  return 0;
}
