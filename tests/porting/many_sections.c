/* Runs many sections, each with thousands of small blocks to carry. Memory must stay flat. */
#include "expect.h"

#include <bsp.h>
#include <malloc.h>

enum { CELLS = 3000, WRITTEN = 300, WARM = 10, ROUNDS = 60 };

static struct { long *written[WRITTEN], *cells[CELLS]; } all;
static int round_number;
static size_t in_use_when_warm;

static void spmd(void) {
  bsp_begin(bsp_nprocs());
  bsp_push_reg(&in_use_when_warm, sizeof in_use_when_warm);
  bsp_sync();
  for (int i = 0; i < CELLS; i++) EXPECT(all.cells[i][1] == i);
  if (bsp_pid() == 1) {
    for (int i = 0; i < WRITTEN; i++) EXPECT(all.written[i][0]++ == 0);
    for (int i = 0; i < CELLS; i += 7) free(all.cells[i]);
    size_t in_use = mallinfo2().uordblks;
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
  for (round_number = 0; round_number <= ROUNDS; round_number++) spmd();
  return 0;
}
