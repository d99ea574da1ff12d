/* An MPI program that uses BSPlib for one task: a histogram, in each half of its ranks.
 *
 *   bspcc -O2 with_mpi.c -o with_mpi && bsprun -n 4 ./with_mpi
 *
 * Each rank has n numbers, and process t counts those whose remainder by p is t. Nobody knows
 * beforehand how many will come, which suits messages. MPI then checks the counts.
 * BSP cost, for numbers that spread evenly: 2 n + n g + l. */
#include "example.h"

#include <bspx.h>
#include <mpi.h>

enum { N = 1000 };

static int count_mine(const int *numbers, MPI_Comm ranks) {
  bspx_begin_comm(ranks);
  for (int i = 0; i < N; i++) bsp_send(numbers[i] % bsp_nprocs(), NULL, &numbers[i], sizeof(int));
  bsp_sync();
  int count;
  bsp_qsize(&count, NULL);
  bsp_end(); /* returns on every rank, since the program started MPI itself */
  return count;
}

static int count_mine_by_mpi(const int *numbers, MPI_Comm ranks) {
  int p, count;
  MPI_Comm_size(ranks, &p);
  int *counts = allocate((size_t)p, sizeof *counts);
  for (int i = 0; i < N; i++) counts[numbers[i] % p]++;
  MPI_Reduce_scatter_block(counts, &count, 1, MPI_INT, MPI_SUM, ranks);
  free(counts);
  return count;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size, numbers[N], total;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = 0; i < N; i++) numbers[i] = (i * i + rank) % 1009;

  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  const int count = count_mine(numbers, half);
  if (count != count_mine_by_mpi(numbers, half)) bsp_abort("Rank %d miscounted.\n", rank);
  MPI_Comm_free(&half);

  MPI_Reduce(&count, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("BSPlib and MPI agree on %d numbers (p = %d).\n", total, size);
  MPI_Finalize();
  return 0;
}
