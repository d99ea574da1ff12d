/* A program that uses MPI keeps each rank's own state, output and handles. */
#include "expect.h"

#include <bsp.h>
#include <mpi.h>

static struct {
  int rank, size_of_problem;
  MPI_Comm alone;
} state;
static int *own_data, from_first_section, set_once;

static void alone(void) {
  bsp_begin(1);
  bsp_end();
}

static void spmd(void) {
  bsp_begin(bsp_nprocs());
  int size = 0;
  MPI_Comm_size(state.alone, &size);
  EXPECT(set_once && size == 1 && state.rank == bsp_pid() && *own_data == bsp_pid());
  EXPECT(state.size_of_problem == (from_first_section ? 200 : 100));
  EXPECT(!from_first_section || from_first_section == 1 + bsp_pid());
  from_first_section = 1 + bsp_pid();
  bsp_end();
}

int main(int argc, char **argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &state.rank);
  MPI_Comm_dup(MPI_COMM_SELF, &state.alone);
  own_data = malloc(sizeof *own_data);
  if (own_data) *own_data = state.rank;
  printf("rank %d\n", state.rank);
  bsp_init(alone, argc, argv);
  set_once = 1;
  alone();
  bsp_init(spmd, argc, argv);
  MPI_Comm_free(&state.alone);
  state.alone = MPI_COMM_SELF;
  state.size_of_problem = 100;
  spmd();
  state.size_of_problem = 200;
  spmd();
  return MPI_Finalize();
}
