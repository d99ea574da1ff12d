/* Sections on the even and on the odd ranks side by side, before and after one on all ranks. */
#include <bspx.h>
#include <mpi.h>

static void section(MPI_Comm ranks, int supersteps) {
  bspx_begin_comm(ranks);
  for (int i = 0; i < supersteps; i++) bsp_sync();
  bsp_end();
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm half;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  section(half, rank % 2 ? 5 : 3);
  section(MPI_COMM_WORLD, 1);
  section(half, rank % 2 ? 5 : 3);
  MPI_Comm_free(&half);
  MPI_Finalize();
  return 0;
}
