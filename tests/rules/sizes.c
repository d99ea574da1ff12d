/* Transfers whose sizes lie on either side of a change of method. */
#include "spmd.h"
#include <sys/mman.h>

typedef enum { PUT, HPPUT, GET, HPGET, SEND, HPSEND } Call;
static const char *const call_names[] = {"put", "hpput", "get", "hpget", "send", "hpsend"};

/* Bytes on each side of a transfer that it must leave alone. Odd, so that nothing is aligned. */
enum { GUARD = 19 };

/* Moves nbytes from the previous process to this one, alone in a superstep. */
static void pass_round_ring(Call call, size_t nbytes, char *source, char *target) {
  const int seed = (int)nbytes + 8 * (int)call;
  fill(source + GUARD, nbytes, seed + s);
  memset(target, 0, GUARD + nbytes + GUARD);
  switch (call) {
  case PUT: bsp_put(next, source + GUARD, target, GUARD, nbytes); break;
  case HPPUT: bsp_hpput(next, source + GUARD, target, GUARD, nbytes); break;
  case GET: bsp_get(previous, source, GUARD, target + GUARD, nbytes); break;
  case HPGET: bsp_hpget(previous, source, GUARD, target + GUARD, nbytes); break;
  case SEND: bsp_send(next, NULL, source + GUARD, nbytes); break;
  case HPSEND: bsp_hpsend(next, NULL, source + GUARD, nbytes); break;
  }
  bsp_sync();
  memset(source + GUARD, 0, nbytes); /* Both ends are free once the sync returns. */
  if (call == SEND || call == HPSEND) bsp_move(target + GUARD, nbytes + GUARD);

  static const char zeros[GUARD];
  const size_t right = count_filled(target + GUARD, nbytes, seed + previous);
  ck_assert_msg(right == nbytes, "%s of %zu bytes: byte %zu is wrong", call_names[call], nbytes,
                right);
  ck_assert_msg(!memcmp(target, zeros, GUARD) && !memcmp(target + GUARD + nbytes, zeros, GUARD),
                "%s of %zu bytes wrote outside its target", call_names[call], nbytes);
}

/* Each size from `first` to `last`, by each of the calls. */
static void sweep(size_t first, size_t last, const Call *calls, size_t call_count) {
  char *source = new_area(GUARD + last + GUARD), *target = new_area(GUARD + last + GUARD);
  for (size_t nbytes = first; nbytes <= last; nbytes++)
    for (size_t i = 0; i < call_count; i++) pass_round_ring(calls[i], nbytes, source, target);
  bsp_pop_reg(source);
  free_area(target);
  free(source);
}

static const Call buffered_calls[] = {PUT, GET, SEND};
static const Call all_calls[] = {PUT, HPPUT, GET, HPGET, SEND, HPSEND};

START_TEST(every_size_up_to_a_cache_line) { sweep(0, 65, buffered_calls, LENGTH(buffered_calls)); }
END_TEST

START_TEST(sizes_around_powers_of_two) {
  const size_t edges[] = {8, 1 << 10, 1 << 12, 1 << 16, 1 << 20};
  for (size_t i = 0; i < LENGTH(edges); i++)
    sweep(edges[i] - 1, edges[i] + 1, all_calls, LENGTH(all_calls));
}
END_TEST

START_TEST(large_unbuffered_transfers_between_all_pairs) {
  const size_t block = 300001, nbytes = block * (size_t)p;
  char *source = new_area(block), *put = new_area(nbytes), *got = allocate(nbytes);
  fill(source, block, s);
  for (int t = 0; t < p; t++) {
    bsp_hpput(t, source, put, block * (size_t)s, block);
    bsp_hpget(t, source, 0, got + block * (size_t)t, block);
  }
  bsp_sync();
  memset(source, 0, block);
  for (int t = 0; t < p; t++) {
    assert_filled(put + block * (size_t)t, block, t);
    assert_filled(got + block * (size_t)t, block, t);
  }
  free(got);
  free_area(put);
  free_area(source);
}
END_TEST

START_TEST(offsets_reach_beyond_4_gib) {
  const size_t gib = (size_t)1 << 30, nbytes = 5 * gib;
  char *sparse = mmap(NULL, nbytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ck_assert(sparse != MAP_FAILED);
  bsp_push_reg(sparse, nbytes);
  bsp_sync();
  /* The second and third are adjacent, across the limit of 32 bits. */
  const size_t offsets[] = {2 * gib, 4 * gib - 8, 4 * gib, 4 * gib + 64, nbytes - 8};
  size_t got[LENGTH(offsets)];
  for (size_t i = 0; i < LENGTH(offsets); i++)
    (i < 3 ? bsp_put : bsp_hpput)(next, &offsets[i], sparse, offsets[i], sizeof(size_t));
  bsp_sync();
  for (size_t i = 0; i < LENGTH(offsets); i++) {
    ck_assert_mem_eq(sparse + offsets[i], &offsets[i], sizeof(size_t));
    (i < 3 ? bsp_get : bsp_hpget)(next, sparse, offsets[i], &got[i], sizeof(size_t));
  }
  bsp_pop_reg(sparse);
  bsp_sync();
  ck_assert_mem_eq(got, offsets, sizeof got);
  munmap(sparse, nbytes);
}
END_TEST

void size_tests(void) {
  run_everywhere(every_size_up_to_a_cache_line);
  run_everywhere(sizes_around_powers_of_two);
  run_everywhere(large_unbuffered_transfers_between_all_pairs);
  run_everywhere(offsets_reach_beyond_4_gib);
}

static size_t chunk(void) {
  const char *setting = getenv("BSP_CHUNK");
  if (!setting) bsp_abort("these tests need BSP_CHUNK\n");
  return strtoul(setting, NULL, 10);
}

/* A table holds more than its payload, so the sizes just below an edge are swept too. */
static void sweep_to_edge(size_t edge) {
  enum { OVERHEAD = 48 };
  sweep(edge > OVERHEAD ? edge - OVERHEAD : 0, edge + 1, buffered_calls, LENGTH(buffered_calls));
}

START_TEST(nothing_and_one_byte) { sweep(0, 1, all_calls, LENGTH(all_calls)); }
END_TEST

START_TEST(one_chunk_and_a_byte_more) { sweep_to_edge(chunk()); }
END_TEST

START_TEST(three_chunks_and_a_byte_more) { sweep_to_edge(3 * chunk()); }
END_TEST

START_TEST(pairs_need_different_numbers_of_rounds) {
  const size_t unit = chunk() + 20;
  char *data = allocate(unit * 2 * (size_t)p);
  for (int t = 0; t < p; t++) {
    fill(data, unit * (size_t)(s + t), s);
    bsp_send(t, NULL, data, unit * (size_t)(s + t));
  }
  bsp_sync();
  for (int t = 0; t < p; t++) {
    void *tag, *payload;
    ck_assert_int_eq(bsp_hpmove(&tag, &payload), (ptrdiff_t)unit * (s + t));
    assert_filled(payload, unit * (size_t)(s + t), t);
  }
  free(data);
}
END_TEST

void chunk_tests(void) {
  run_everywhere(nothing_and_one_byte);
  run_everywhere(one_chunk_and_a_byte_more);
  run_everywhere(three_chunks_and_a_byte_more);
  run_everywhere(pairs_need_different_numbers_of_rounds);
}
