/* A recursion with groups: quicksort, where half of the processes take the keys below the pivot.
 *
 *   bspcc -O2 quicksort.c -o quicksort && bsprun -n 5 ./quicksort [N]
 *
 * With fair pivots, each of the log p levels moves n/p keys a process, in two supersteps, a split
 * and a join. BSP cost: about (n/p) log(n/p) + (n/p + (n/p + 32 p) g + 4 l) log p. */
#include "keys.h"

enum { SAMPLES = 32 };

/* A key that has about `share` of all keys below it. The keys are in no order. */
static key choose_pivot(keys mine, double share) {
  bspx_buffer all = {0};
  bspx_allgatherv(mine.at, (mine.count < SAMPLES ? mine.count : SAMPLES) * sizeof(key), &all, NULL);
  const keys samples = {all.data, all.nbytes / sizeof(key)};
  sort_locally(samples);
  const key pivot = samples.count ? samples.at[(size_t)(share * (double)samples.count)] : 0;
  free(all.data);
  return pivot;
}

/* Moves the keys below the pivot to the front, and returns their number. */
static size_t partition(keys mine, key pivot) {
  size_t small = 0;
  for (size_t i = 0; i < mine.count; i++) {
    const key current = mine.at[i];
    if (current >= pivot) continue;
    mine.at[i] = mine.at[small];
    mine.at[small++] = current;
  }
  return small;
}

/* Inside a group, bsp_nprocs and bsp_pid are the group's, so this reads as if it had the machine.
 */
static keys quicksort(keys mine) {
  const int p = bsp_nprocs(), s = bsp_pid(), lower = p / 2;
  if (p == 1) {
    sort_locally(mine);
    return mine;
  }
  const size_t small = partition(mine, choose_pivot(mine, (double)lower / p));
  size_t *nbytes = allocate((size_t)p, sizeof *nbytes);
  nbytes[s % lower] = small * sizeof(key);
  nbytes[lower + s % (p - lower)] = (mine.count - small) * sizeof(key);
  bspx_buffer arrived = {0};
  bspx_alltoallv(mine.at, nbytes, &arrived, NULL);
  free(nbytes);
  free(mine.at);

  bspx_split(s >= lower, s);
  mine = quicksort((keys){arrived.data, arrived.nbytes / sizeof(key)});
  bspx_join();
  return mine;
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  const size_t n = argument(argc, argv, 1, 200000, 1, 1000000000);
  keys sorted = quicksort(make_keys(n));
  check_sorted(sorted, n);
  free(sorted.at);
  bsp_end();
  return 0;
}
