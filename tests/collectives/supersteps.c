/* How a collective ends the superstep around it. */
#include "common.h"

typedef void collective(const void *src, void *dst, size_t nbytes);

/* Each gives every process what the last one had. */
static void by_broadcast(const void *src, void *dst, size_t nbytes) {
  bspx_broadcast(bsp_nprocs() - 1, src, dst, nbytes);
}

static void take_right(void *result, const void *left, const void *right, size_t count) {
  (void)left;
  memcpy(result, right, count);
}

static void by_allreduce(const void *src, void *dst, size_t nbytes) {
  bspx_allreduce_with(src, dst, nbytes, 1, take_right);
}

static void by_allgatherv(const void *src, void *dst, size_t nbytes) {
  bspx_allgatherv(src, bsp_pid() == bsp_nprocs() - 1 ? nbytes : 0, &(bspx_buffer){dst, 0, nbytes},
                  NULL);
}

static void ends_superstep_once(collective *call, size_t nbytes) {
  int s = bsp_pid(), p = bsp_nprocs(), last = p - 1, next = (s + 1) % p, previous = (s + last) % p;
  char *src = fill(allocate(nbytes), nbytes, s), *dst = fill(allocate(nbytes), nbytes, 50 + s);
  char *spare = fill(allocate(nbytes), nbytes, 100 + s);
  int count, tag_size = sizeof s, tag;

  /* Registrations and the tag size take effect. */
  bsp_push_reg(src, nbytes);
  bsp_push_reg(dst, nbytes + (size_t)s % 2);
  bsp_set_tagsize(&tag_size);
  call(NULL, NULL, 0);

  /* The source is read before puts land, gets read before the result is written, and the result
   * is written after puts. */
  bsp_put(next, spare, src, 0, nbytes);
  bsp_put(next, spare, dst, 0, nbytes);
  bsp_send(next, &s, spare, nbytes);
  bsp_get(next, dst, 0, spare, nbytes);
  call(src, dst, nbytes);
  EXPECT(is_filled(dst, nbytes, last) && is_filled(src, nbytes, 100 + previous));
  EXPECT(is_filled(spare, nbytes, 50 + next));
  bsp_get_tag(&count, &tag);
  EXPECT((size_t)count == nbytes && tag == previous);

  /* A message serves as the source, though its sender goes on to write over it. */
  void *tag_place, *payload;
  bsp_hpmove(&tag_place, &payload);
  call(payload, dst, nbytes);
  for (int step = 0; step < 2; step++) {
    bsp_send(next, &s, spare, nbytes);
    bsp_sync();
  }
  EXPECT(is_filled(dst, nbytes, 100 + (last + last) % p));

  /* A get's result lands on an unregistered source, and the unread message goes. */
  bsp_get(s, dst, 0, spare, nbytes);
  bsp_pop_reg(src);
  bsp_pop_reg(dst);
  bsp_set_tagsize(&(int){0});
  call(spare, src, nbytes);
  bsp_qsize(&count, NULL);
  EXPECT(count == 0 && is_filled(src, nbytes, 50) && !memcmp(spare, dst, nbytes));
  free(src), free(dst), free(spare);
}

/* Large unbuffered transfers take the same way between hosts as a collective's large parts. */
static void goes_beside_unbuffered(collective *call, size_t nbytes) {
  int s = bsp_pid(), p = bsp_nprocs(), next = (s + 1) % p;
  char *src = fill(allocate(nbytes), nbytes, s), *lent = fill(allocate(nbytes), nbytes, 50 + s);
  char *dst = allocate(nbytes), *put = allocate(nbytes), *got = allocate(nbytes);
  bsp_push_reg(lent, nbytes);
  bsp_push_reg(put, nbytes);
  bsp_sync();
  bsp_hpput(next, lent, put, 0, nbytes);
  bsp_hpget(next, lent, 0, got, nbytes);
  bsp_pop_reg(lent);
  bsp_pop_reg(put);
  call(src, dst, nbytes);
  EXPECT(is_filled(dst, nbytes, p - 1) && is_filled(got, nbytes, 50 + next));
  EXPECT(is_filled(put, nbytes, 50 + (s + p - 1) % p));
  free(src), free(lent), free(dst), free(put), free(got);
}

/* An area takes puts until the end of the superstep that pops it. */
static void reads_popped_source_first(collective *call, size_t nbytes) {
  int s = bsp_pid(), p = bsp_nprocs();
  char *src = fill(allocate(nbytes), nbytes, s), *dst = fill(allocate(nbytes), nbytes, 50 + s);
  bsp_push_reg(src, nbytes);
  bsp_sync();
  bsp_put((s + 1) % p, dst, src, 0, nbytes);
  bsp_pop_reg(src);
  call(src, dst, nbytes);
  EXPECT(is_filled(dst, nbytes, p - 1) && is_filled(src, nbytes, 50 + (s + p - 1) % p));
  free(src), free(dst);
}

static void overlaps_partly(collective *call, size_t nbytes) {
  char *bytes = allocate(nbytes + 8);
  call(fill(bytes, nbytes, bsp_pid()), bytes + 8, nbytes);
  EXPECT(is_filled(bytes + 8, nbytes, bsp_nprocs() - 1));
  free(bytes);
}

/* A scalar has a fast path, which a process with other business does not take. */
static void sums_beside_transfers(void) {
  int s = bsp_pid(), p = bsp_nprocs(), cell = s, count;
  bsp_push_reg(&cell, sizeof cell);
  EXPECT(bsp_sumD(s) == p * (p - 1) / 2.0);
  for (int busy = 0; busy < p; busy++) {
    cell = 1;
    if (s == busy) bsp_put((s + 1) % p, &(int){1000}, &cell, 0, sizeof cell);
    if (s == busy) bsp_send(0, NULL, NULL, 0);
    bspx_allreduce(&cell, &cell, 1, BSPX_INT, BSPX_SUM);
    bsp_qsize(&count, NULL);
    EXPECT(cell == p && count == (s == 0));
  }
  bsp_pop_reg(&cell);
  bsp_sync();
}

void check_supersteps(size_t nbytes) {
  sums_beside_transfers();
  static collective *const calls[] = {by_broadcast, by_allreduce, by_allgatherv};
  for (size_t i = 0; i < LENGTH(calls); i++) {
    ends_superstep_once(calls[i], nbytes);
    goes_beside_unbuffered(calls[i], nbytes);
    reads_popped_source_first(calls[i], nbytes);
    overlaps_partly(calls[i], nbytes);
  }
}
