/* The collectives that move data and compute nothing. */
#include "bsp/checks.h"
#include "bsp/collectives/collectives.h"
#include "bsp/collectives/spread.h"
#include "support/memory.h"

/* The size of one part for each process. */
static size_t all_parts(size_t nbytes) {
  size_t total;
  check_size("size", nbytes);
  if (__builtin_mul_overflow(nbytes, (size_t)bspi_ctx.nprocs, &total) || is_absurd(total))
    bspi_fail_size("size", nbytes);
  return total;
}

/* As a number, since it may be nowhere. */
static const void *moved_by(const void *address, size_t distance) {
  return (const void *)((uintptr_t)address + distance);
}

static size_t own_offset(size_t nbytes) { return (size_t)bspi_ctx.pid * nbytes; }

void bspi_broadcast(int root, const void *src, void *dst, size_t nbytes) {
  check_size("size", nbytes);
  collective *op = begin_collective((terms){.kind = BROADCAST, .root = root, .count = nbytes}, src,
                                    bspi_ctx.pid == root ? nbytes : 0);
  check_destination(op, dst, nbytes, src);
  bspi_spread_from(op, root, &op->source, dst, nbytes);
  end_collective();
}

void bspi_gather(int root, const void *src, void *dst, size_t nbytes) {
  size_t total = all_parts(nbytes);
  collective *op =
      begin_collective((terms){.kind = GATHER, .root = root, .count = nbytes}, src, nbytes);
  if (bspi_ctx.pid == root) check_destination(op, dst, total, moved_by(src, -own_offset(nbytes)));
  bspi_offer(op, root, op->source, nbytes, own_offset(nbytes));
  deliver(op, dst);
  end_collective();
}

void bspi_allgather(collective_kind kind, const void *src, void *dst, size_t nbytes) {
  size_t total = all_parts(nbytes);
  collective *op = begin_collective((terms){.kind = (uint16_t)kind, .count = nbytes}, src, nbytes);
  check_destination(op, dst, total, moved_by(src, -own_offset(nbytes)));
  for (int pid = 0; pid <= bspi_ctx.nprocs; pid++) op->bounds[pid] = (size_t)pid * nbytes;
  bspi_spread_parts(op, op->source, dst);
  end_collective();
}

static void offer_equal_parts(collective *op, size_t nbytes, size_t offset) {
  for (int pid = 0; op->source_bytes && pid < bspi_ctx.nprocs; pid++)
    bspi_offer(op, pid, op->source + (size_t)pid * nbytes, nbytes, offset);
}

void bspi_scatter(int root, const void *src, void *dst, size_t nbytes) {
  size_t total = all_parts(nbytes);
  collective *op = begin_collective((terms){.kind = SCATTER, .root = root, .count = nbytes}, src,
                                    bspi_ctx.pid == root ? total : 0);
  check_destination(op, dst, nbytes, moved_by(src, own_offset(nbytes)));
  offer_equal_parts(op, nbytes, 0);
  deliver(op, dst);
  end_collective();
}

void bspx_broadcast(int root, const void *src, void *dst, size_t nbytes) {
  enter_section_call("bspx_broadcast", CALLER);
  bspi_broadcast(root, src, dst, nbytes);
}

void bspx_gather(int root, const void *src, void *dst, size_t nbytes) {
  enter_section_call("bspx_gather", CALLER);
  bspi_gather(root, src, dst, nbytes);
}

void bspx_allgather(const void *src, void *dst, size_t nbytes) {
  enter_section_call("bspx_allgather", CALLER);
  bspi_allgather(ALLGATHER, src, dst, nbytes);
}

void bspx_scatter(int root, const void *src, void *dst, size_t nbytes) {
  enter_section_call("bspx_scatter", CALLER);
  bspi_scatter(root, src, dst, nbytes);
}

void bspx_alltoall(const void *src, void *dst, size_t nbytes) {
  enter_section_call("bspx_alltoall", CALLER);
  size_t total = all_parts(nbytes);
  collective *op = begin_collective((terms){.kind = ALLTOALL, .count = nbytes}, src, total);
  check_destination(op, dst, total, NULL);
  offer_equal_parts(op, nbytes, own_offset(nbytes));
  deliver(op, dst);
  end_collective();
}

/* ---- Parts of different sizes ----
 * A piece's offset counts back from the end of its part, so the first one tells the part's size. */

static void offer_part(collective *op, int pid, const char *bytes, size_t nbytes) {
  bspi_offer(op, pid, bytes, nbytes, -nbytes);
}

static void check_buffer(collective *op, const bspx_buffer *dst, const size_t *sizes) {
  check_pointer("destination", dst);
  check_size("destination's capacity", dst->capacity);
  check_destination(op, dst->data, dst->capacity, NULL);
  if (sizes) check_destination(op, sizes, all_parts(sizeof *sizes), NULL);
}

/* Turns the sizes that stand in op->bounds from index 1 into bounds, and makes room for them. */
static void make_room(collective *op, bspx_buffer *dst, size_t *sizes) {
  op->bounds[0] = 0;
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++) {
    if (sizes) sizes[pid] = op->bounds[pid + 1];
    op->bounds[pid + 1] += op->bounds[pid];
  }
  dst->nbytes = op->bounds[bspi_ctx.nprocs];
  if (dst->nbytes <= dst->capacity) return;
  free(dst->data); /* realloc would copy what is about to be overwritten */
  dst->data = bspi_reallocate(NULL, dst->nbytes, 1);
  dst->capacity = dst->nbytes;
}

/* `dst` is NULL on a process that nothing is offered to. */
static void deliver_parts(collective *op, bspx_buffer *dst, size_t *sizes) {
  bspi_start_delivery(op);
  if (dst) {
    memset(op->bounds + 1, 0, (size_t)bspi_ctx.nprocs * sizeof *op->bounds);
    for (size_t i = 0; i < op->piece_count; i++)
      op->bounds[op->pieces[i].source + 1] = -op->pieces[i].offset;
    make_room(op, dst, sizes);
  }
  bspi_finish_delivery(op, dst ? dst->data : NULL, op->bounds + 1);
  end_collective();
}

/* `sizes` is NULL on a process that has no parts. */
static void deal_parts(terms agreed, const void *src, const size_t *sizes, bspx_buffer *dst,
                       size_t *dst_sizes) {
  size_t total = 0;
  for (int pid = 0; sizes && pid < bspi_ctx.nprocs; pid++) {
    check_size("size of a part", sizes[pid]);
    check_size("sum of the sizes", total += sizes[pid]);
  }
  collective *op = begin_collective(agreed, src, total);
  check_buffer(op, dst, dst_sizes);
  const char *part = op->source;
  for (int pid = 0; total && pid < bspi_ctx.nprocs; part += sizes[pid++])
    offer_part(op, pid, part, sizes[pid]);
  deliver_parts(op, dst, dst_sizes);
}

void bspx_scatterv(int root, const void *src, const size_t *src_sizes, bspx_buffer *dst) {
  enter_section_call("bspx_scatterv", CALLER);
  bool is_root = bspi_ctx.pid == root;
  if (is_root) check_pointer("array of sizes", src_sizes);
  deal_parts((terms){.kind = SCATTERV, .root = root}, src, is_root ? src_sizes : NULL, dst, NULL);
}

void bspx_alltoallv(const void *src, const size_t *src_sizes, bspx_buffer *dst, size_t *dst_sizes) {
  enter_section_call("bspx_alltoallv", CALLER);
  check_pointer("array of sizes", src_sizes);
  deal_parts((terms){.kind = ALLTOALLV}, src, src_sizes, dst, dst_sizes);
}

void bspx_gatherv(int root, const void *src, size_t nbytes, bspx_buffer *dst, size_t *dst_sizes) {
  enter_section_call("bspx_gatherv", CALLER);
  check_size("size", nbytes);
  collective *op = begin_collective((terms){.kind = GATHERV, .root = root}, src, nbytes);
  bool is_root = bspi_ctx.pid == root;
  if (is_root) check_buffer(op, dst, dst_sizes);
  offer_part(op, root, op->source, nbytes);
  deliver_parts(op, is_root ? dst : NULL, dst_sizes);
}

void bspx_allgatherv(const void *src, size_t nbytes, bspx_buffer *dst, size_t *dst_sizes) {
  enter_section_call("bspx_allgatherv", CALLER);
  check_size("size", nbytes);
  collective *op = begin_collective((terms){.kind = ALLGATHERV}, src, nbytes);
  check_buffer(op, dst, dst_sizes);
  if (!needs_relays(&op->hosts)) {
    for (int pid = 0; pid < bspi_ctx.nprocs; pid++) offer_part(op, pid, op->source, nbytes);
    deliver_parts(op, dst, dst_sizes);
    return;
  }
  /* A relay must know where each part belongs, so the sizes go first. */
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++)
    bspi_offer(op, pid, &nbytes, sizeof nbytes, own_offset(sizeof nbytes));
  deliver(op, (char *)(op->bounds + 1));
  make_room(op, dst, dst_sizes);
  bspi_spread_parts(op, op->source, dst->data);
  end_collective();
}
