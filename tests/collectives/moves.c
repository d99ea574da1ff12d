/* The collectives that move data, apart and in place. */
#include "common.h"

enum { MOST_PROCESSES = 64 };

static int seed_of(int from, int to) { return from * 100 + to; }

/* Some parts are empty, and few are equal. */
static size_t uneven(size_t nbytes, int from, int to) {
  return nbytes * (size_t)((from + 2 * to + 1) % 4) / 3;
}

static void expect_parts(const char *parts, size_t nbytes, int to) {
  for (int from = 0; from < bsp_nprocs(); from++, parts += nbytes)
    EXPECT(is_filled(parts, nbytes, seed_of(from, to)));
  EXPECT(is_unwritten(parts, GUARD));
}

static void expect_uneven_parts(bspx_buffer got, const size_t *sizes, size_t nbytes, int to) {
  size_t offset = 0;
  for (int from = 0; from < bsp_nprocs(); offset += sizes[from++]) {
    EXPECT(sizes[from] == uneven(nbytes, from, to));
    EXPECT(!sizes[from] || is_filled((char *)got.data + offset, sizes[from], seed_of(from, to)));
  }
  EXPECT(got.nbytes == offset && got.capacity >= offset);
}

static char *parts_for_all(size_t nbytes) {
  char *parts = allocate(nbytes * (size_t)bsp_nprocs());
  for (int to = 0; to < bsp_nprocs(); to++)
    fill(parts + (size_t)to * nbytes, nbytes, seed_of(bsp_pid(), to));
  return parts;
}

static bspx_buffer uneven_parts_for_all(size_t nbytes, size_t *sizes) {
  size_t capacity = nbytes * (size_t)bsp_nprocs(), used = 0;
  char *parts = allocate(capacity);
  for (int to = 0; to < bsp_nprocs(); used += sizes[to++]) {
    sizes[to] = uneven(nbytes, bsp_pid(), to);
    fill(parts + used, sizes[to], seed_of(bsp_pid(), to));
  }
  return (bspx_buffer){parts, used, capacity};
}

static void broadcast(int root, size_t nbytes, bool in_place) {
  char *dst = allocate(nbytes), *apart = allocate(nbytes);
  bspx_broadcast(root, bsp_pid() == root ? fill(in_place ? dst : apart, nbytes, root) : NULL, dst,
                 nbytes);
  EXPECT(is_filled(dst, nbytes, root) && is_unwritten(dst + nbytes, GUARD));
  free(dst), free(apart);
}

/* To all if `root` is negative. */
static void gather(int root, size_t nbytes, bool in_place) {
  char *dst = allocate(nbytes * (size_t)bsp_nprocs()), *apart = allocate(nbytes);
  char *src = in_place ? dst + (size_t)bsp_pid() * nbytes : apart;
  fill(src, nbytes, seed_of(bsp_pid(), 0));
  if (root < 0)
    bspx_allgather(src, dst, nbytes);
  else
    bspx_gather(root, src, bsp_pid() == root ? dst : NULL, nbytes);
  if (root < 0 || bsp_pid() == root) expect_parts(dst, nbytes, 0);
  free(dst), free(apart);
}

static void scatter(int root, size_t nbytes, bool in_place) {
  char *src = parts_for_all(nbytes), *apart = allocate(nbytes), *dst = in_place ? src : apart;
  bspx_scatter(root, bsp_pid() == root ? src : NULL, dst, nbytes);
  EXPECT(is_filled(dst, nbytes, seed_of(root, bsp_pid())) && is_unwritten(apart + nbytes, GUARD));
  free(src), free(apart);
}

static void alltoall(size_t nbytes, bool in_place) {
  char *src = parts_for_all(nbytes), *apart = allocate(nbytes * (size_t)bsp_nprocs());
  bspx_alltoall(src, in_place ? src : apart, nbytes);
  expect_parts(in_place ? src : apart, nbytes, bsp_pid());
  free(src), free(apart);
}

static void gather_unevenly(int root, size_t nbytes, bool in_place) {
  size_t own = uneven(nbytes, bsp_pid(), 0), sizes[MOST_PROCESSES] = {0};
  bspx_buffer src = {allocate(own), own, own}, apart = {0};
  fill(src.data, own, seed_of(bsp_pid(), 0));
  bspx_buffer *dst = in_place ? &src : &apart;
  if (root < 0)
    bspx_allgatherv(src.data, own, dst, sizes);
  else
    bspx_gatherv(root, src.data, own, bsp_pid() == root ? dst : NULL, sizes);
  if (root < 0 || bsp_pid() == root) expect_uneven_parts(*dst, sizes, nbytes, 0);
  free(src.data), free(apart.data);
}

static void scatter_unevenly(int root, size_t nbytes, bool in_place) {
  size_t sizes[MOST_PROCESSES] = {0};
  bspx_buffer src = uneven_parts_for_all(nbytes, sizes), apart = {0};
  bspx_buffer *dst = in_place ? &src : &apart;
  bspx_scatterv(root, src.data, bsp_pid() == root ? sizes : NULL, dst);
  EXPECT(dst->nbytes == uneven(nbytes, root, bsp_pid()));
  EXPECT(is_filled(dst->data, dst->nbytes, seed_of(root, bsp_pid())));
  free(src.data), free(apart.data);
}

static void alltoall_unevenly(size_t nbytes, bool in_place) {
  size_t sizes[MOST_PROCESSES] = {0};
  bspx_buffer src = uneven_parts_for_all(nbytes, sizes), apart = {0};
  bspx_buffer *dst = in_place ? &src : &apart;
  bspx_alltoallv(src.data, sizes, dst, sizes);
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): in place, the call takes over src.data. */
  expect_uneven_parts(*dst, sizes, nbytes, bsp_pid());
  free(src.data), free(apart.data);
}

void check_moves(int root, size_t nbytes) {
  bool in_place = (nbytes + (size_t)root) % 2;
  broadcast(root, nbytes, in_place);
  gather(root, nbytes, in_place);
  scatter(root, nbytes, in_place);
  gather_unevenly(root, nbytes, in_place);
  scatter_unevenly(root, nbytes, in_place);
}

void check_rootless_moves(size_t nbytes) {
  for (int in_place = 0; in_place < 2; in_place++) {
    gather(-1, nbytes, in_place);
    alltoall(nbytes, in_place);
    gather_unevenly(-1, nbytes, in_place);
    alltoall_unevenly(nbytes, in_place);
  }
}
