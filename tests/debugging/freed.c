/* Transfers that touch freed memory, and a right program for the memory checkers. */
#include "../programs/scenario.h"

#include <stdlib.h>

enum { WORDS = 100000 };
static long word, *area;

static void free_on(int pid) {
  if (bsp_pid() == pid) free(area);
}

static void put_into_freed(void) {
  free_on(1);
  if (bsp_pid() == 0) bsp_put(1, &word, area, 8, sizeof word); /* at put_into_freed */
}

static void get_from_freed(void) {
  free_on(1);
  if (bsp_pid() == 0) bsp_get(1, area, 8, &word, sizeof word); /* at get_from_freed */
}

static void get_into_freed(void) {
  if (bsp_pid() == 1) bsp_get(0, area, 0, area, sizeof word); /* at get_into_freed */
  free_on(1);
}

static void hpput_into_freed(void) {
  free_on(1);
  if (bsp_pid() == 0) bsp_hpput(1, area, area, 0, WORDS * sizeof word); /* at hpput_into_freed */
}

static void hpput_from_freed(void) {
  if (bsp_pid() == 1) bsp_hpput(0, area, area, 0, sizeof word); /* at hpput_from_freed */
  free_on(1);
}

static void overflow(void) { area[WORDS + word] = 1; /* at overflow */ }

/* Odd sizes leave padding in the tables. */
static void right(void) {
  int next = (bsp_pid() + 1) % bsp_nprocs(), tag_size = 3;
  bsp_set_tagsize(&tag_size);
  bsp_sync();
  for (size_t size = 1; size < WORDS; size = 3 * size + 2) {
    char *bytes = (char *)area;
    bsp_put(next, bytes, area, WORDS, size);
    bsp_hpput(next, bytes, area, 2 * (size_t)WORDS, size);
    bsp_get(next, area, 0, bytes + 3 * (size_t)WORDS, size);
    bsp_send(next, "ab", bytes, size);
    bsp_sync();
    bsp_move(bytes + 4 * (size_t)WORDS, size);
    EXPECT(!memcmp(bytes, bytes + 4 * (size_t)WORDS, size));
  }
}

int main(int argc, char **argv) {
  static const Scenario SCENARIOS[] = {SCENARIO(put_into_freed),
                                       SCENARIO(get_from_freed),
                                       SCENARIO(get_into_freed),
                                       SCENARIO(hpput_into_freed),
                                       SCENARIO(hpput_from_freed),
                                       SCENARIO(overflow),
                                       SCENARIO(right),
                                       {0}};
  bsp_begin(bsp_nprocs());
  area = calloc(WORDS + (size_t)(bsp_pid() > 1), sizeof word);
  bsp_push_reg(area, (WORDS + (size_t)(bsp_pid() > 1)) * sizeof word);
  bsp_sync();
  play(SCENARIOS, argc, argv);
  bsp_sync();
  bsp_pop_reg(area);
  free(area);
  bsp_end();
  puts("ended");
  return 0;
}
