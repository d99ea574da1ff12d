/* The program's own MPI calls around and inside supersteps. With an argument, the even and the odd
 * ranks run sections of their own at once. */
#include "expect.h"

#include <bspx.h>
#include <mpi.h>

enum { LARGE = 1 << 20 };

static int sum_of(int value) {
  int messages = 0, sum = 0;
  for (int pid = 0; pid < bsp_nprocs(); pid++) bsp_send(pid, NULL, &value, sizeof value);
  bsp_sync();
  for (bsp_qsize(&messages, NULL); messages > 0; messages--) {
    bsp_move(&value, sizeof value);
    sum += value;
  }
  return sum;
}

/* Process 1 cannot reach its sync unless process 0's MPI makes progress inside bsp_sync. */
static void transfer_while_a_peer_syncs(MPI_Comm comm) {
  static int data[2 * LARGE];
  MPI_Datatype strided;
  MPI_Type_vector(LARGE, 1, 2, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  if (bsp_pid() == 0) {
    MPI_Request requests[2];
    data[0] = 7;
    MPI_Isend(data, 1, strided, 1, 0, comm, &requests[0]);
    MPI_Irecv(data + 1, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &requests[1]);
    bsp_sync();
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    EXPECT(data[1] == 7);
  } else {
    if (bsp_pid() == 1) {
      MPI_Recv(data, LARGE, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
      MPI_Ssend(data, 1, MPI_INT, 0, 0, comm);
    }
    bsp_sync();
  }
  MPI_Type_free(&strided);
}

int main(int argc, char **argv) {
  int rank = 0, expected = 0, sum = 0;
  MPI_Comm comm = MPI_COMM_WORLD;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc > 1) MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &comm);
  for (int round = 0; round < (argc > 1 ? 2 + rank % 2 : 2); round++) {
    if (argc > 1) {
      bspx_begin_comm(comm);
    } else {
      bsp_begin(bsp_nprocs());
    }
    MPI_Allreduce(&rank, &expected, 1, MPI_INT, MPI_SUM, comm);
    sum = sum_of(rank);
    EXPECT(sum == expected);
    transfer_while_a_peer_syncs(comm);
    bsp_end();
    MPI_Barrier(comm);
  }
  printf("%d\n", sum);
  if (argc > 1) MPI_Comm_free(&comm);
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
