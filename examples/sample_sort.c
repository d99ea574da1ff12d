/* Sorting by regular sampling.
 *
 *   bspcc -O2 sample_sort.c -o sample_sort && bsprun -n 4 ./sample_sort [N]
 *
 * For n above p^3, no process receives more than 2 n/p keys, so the BSP cost is at most about
 * 3 (n/p) log(n/p) + 2 p^2 log p + (p^2 + 2 n/p) g + 2 l. */
#include "keys.h"

static keys sample_sort(keys mine) {
  const size_t p = (size_t)bsp_nprocs();

  /* Superstep 1: sort, and show p evenly spaced keys to all. */
  sort_locally(mine);
  keys samples = {allocate(p * p, sizeof(key)), p * p};
  for (size_t i = 0; i < p && mine.count; i++) samples.at[i] = mine.at[i * mine.count / p];
  bspx_allgather(samples.at, samples.at, p * sizeof(key));

  /* Superstep 2: every p-th sample starts the range of a process. Send each key to its own. */
  sort_locally(samples);
  size_t *nbytes = allocate(p, sizeof *nbytes);
  for (size_t i = 0, t = 0; i < mine.count; i++) {
    while (t + 1 < p && mine.at[i] >= samples.at[(t + 1) * p + p / 2]) t++;
    nbytes[t] += sizeof(key);
  }
  bspx_buffer arrived = {0};
  bspx_alltoallv(mine.at, nbytes, &arrived, NULL);
  free(nbytes);
  free(samples.at);
  free(mine.at);

  mine = (keys){arrived.data, arrived.nbytes / sizeof(key)};
  sort_locally(mine);
  return mine;
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  const size_t n = argument(argc, argv, 1, 200000, 1, 1000000000);
  keys sorted = sample_sort(make_keys(n));
  check_sorted(sorted, n);
  free(sorted.at);
  bsp_end();
  return 0;
}
