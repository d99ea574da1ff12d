/* Usage: results SCENARIO. Checks every collective against a sequential result. */
#include "common.h"

#include <inttypes.h>

/* Around the sizes at which a piece, or a reduction, takes another way. */
static const size_t SIZES[] = {0, 1, 8, 24, 25, 136, 600, 4104, 12345, 33001};

static void check_size(size_t nbytes, int first_root) {
  for (int root = first_root; root < bsp_nprocs(); root++) check_moves(root, nbytes);
  check_rootless_moves(nbytes);
  check_reductions(first_root, nbytes);
}

static void small(void) {
  for (size_t i = 0; SIZES[i] < 1000; i++) check_size(SIZES[i], 0);
  check_supersteps(8);
}

static void all(void) {
  for (size_t i = 0; i < LENGTH(SIZES); i++) check_size(SIZES[i], 0);
  check_supersteps(8);
  check_supersteps(70000);
  check_operators();
  check_level1();
}

/* More than two rounds, even of the longest kind. */
static void large(void) {
  size_t nbytes = (4 << 20) + 4097;
  check_size(nbytes, bsp_nprocs() - 1);
  check_supersteps(nbytes);
}

/* Two groups side by side, numbered backwards, in all ways to divide the processes by size. */
static void in_groups(void) {
  int p = bsp_nprocs();
  for (int size = 0; size <= p / 2; size++) {
    bspx_split((bsp_pid() + size) % p < size, -bsp_pid());
    all();
    bspx_join();
  }
}

/* With more than 32 processes, trees take over. */
static void many(void) {
  check_size(8, bsp_nprocs() - 2);
  check_size(20000, bsp_nprocs() - 1);
}

static void float_sums(void) {
  uint64_t digest = digest_of_float_sums();
  if (bsp_pid() == 0) printf("%" PRIx64 "\n", digest);
}

static void huge(void) {
  size_t nbytes = (size_t)9 << 28, sizes[2];
  int s = bsp_pid();
  bspx_buffer own = {fill(allocate(nbytes), nbytes, s), nbytes, nbytes}, got = {0};
  bspx_alltoallv(own.data, (size_t[]){s ? nbytes : 0, s ? 0 : nbytes}, &got, sizes);
  EXPECT(sizes[s] == 0 && sizes[1 - s] == nbytes && is_filled(got.data, nbytes, 1 - s));
  bspx_allreduce(own.data, got.data, nbytes, BSPX_UINT8, BSPX_BIT_XOR);
  for (size_t i = 0; i < nbytes; i += 8)
    EXPECT(((uint64_t *)got.data)[i / 8] == (noise(i, 0) ^ noise(i, 1)));
  bspx_broadcast(1, own.data, got.data, nbytes);
  EXPECT(is_filled(got.data, nbytes, 1));
  free(own.data), free(got.data);
}

int main(int argc, char **argv) {
  static const Scenario scenarios[] = {
      SCENARIO(small), SCENARIO(all),        SCENARIO(large), SCENARIO(in_groups),
      SCENARIO(many),  SCENARIO(float_sums), SCENARIO(huge),  {0}};
  bsp_begin(bsp_nprocs());
  play(scenarios, argc, argv);
  bsp_end();
  puts("right");
  return 0;
}
