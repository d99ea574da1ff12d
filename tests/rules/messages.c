/* The message queue and tags. */
#include "spmd.h"
#include <stdalign.h>

static void assert_queue(int messages, int nbytes) {
  int queued = -1, queued_nbytes = -1;
  bsp_qsize(&queued, &queued_nbytes);
  ck_assert_int_eq(queued, messages);
  ck_assert_int_eq(queued_nbytes, nbytes);
}

START_TEST(message_lives_for_one_superstep) {
  bsp_send(next, NULL, "abc", 3);
  assert_queue(0, 0);
  bsp_sync();
  assert_queue(1, 3);
  assert_queue(1, 3);
  for (int step = 0; step < 3; step++) {
    bsp_sync();
    assert_queue(0, 0);
  }
}
END_TEST

START_TEST(empty_messages_count) {
  for (int i = 0; i < 3; i++) bsp_send(next, NULL, NULL, 0);
  bsp_sync();
  int messages = -1, nbytes = -1;
  bsp_qsize(&messages, NULL);
  ck_assert_int_eq(messages, 3);
  bsp_get_tag(&nbytes, NULL);
  ck_assert_int_eq(nbytes, 0);
  bsp_move(NULL, 0);
  assert_queue(2, 0);
}
END_TEST

START_TEST(queue_is_ordered_by_pid_then_call) {
  enum { EACH = 5 };
  use_tag_size(sizeof(int));
  for (int i = 0; i < EACH; i++)
    for (int t = p - 1; t >= 0; t--) {
      const int payload = 100 * t + i;
      bsp_send(t, &s, &payload, sizeof payload);
    }
  bsp_sync();
  for (int i = 0; i < p * EACH; i++) {
    assert_queue(p * EACH - i, (p * EACH - i) * (int)sizeof(int));
    int nbytes, source, payload;
    bsp_get_tag(&nbytes, &source);
    bsp_move(&payload, sizeof payload);
    ck_assert_int_eq(nbytes, sizeof payload);
    ck_assert_int_eq(source, i / EACH);
    ck_assert_int_eq(payload, 100 * s + i % EACH);
  }
}
END_TEST

START_TEST(send_copies_at_the_call) {
  use_tag_size(sizeof(int));
  int tag = 1, payload = 2, nbytes;
  bsp_send(next, &tag, &payload, sizeof payload);
  tag = payload = 0;
  bsp_sync();
  bsp_get_tag(&nbytes, &tag);
  bsp_move(&payload, sizeof payload);
  ck_assert(tag == 1 && payload == 2);
}
END_TEST

START_TEST(set_tagsize_returns_the_value_last_set) {
  int first = 8, second = 2, third = 0;
  bsp_set_tagsize(&first);
  bsp_set_tagsize(&second);
  bsp_sync();
  bsp_set_tagsize(&third);
  ck_assert(first == 0 && second == 8 && third == 2);
}
END_TEST

static void assert_tag(const char *expected) {
  char tag[] = "......";
  int nbytes;
  bsp_get_tag(&nbytes, tag);
  ck_assert_str_eq(tag, expected);
}

START_TEST(message_keeps_the_tag_size_it_was_sent_with) {
  use_tag_size(2);
  int longer = 5;
  bsp_set_tagsize(&longer);
  bsp_send(next, "abcdef", NULL, 0);
  bsp_sync();
  assert_tag("ab....");
  bsp_send(next, "uvwxyz", NULL, 0);
  use_tag_size(1);
  assert_tag("uvwxy.");
}
END_TEST

START_TEST(empty_queue_gives_minus_one) {
  use_tag_size(sizeof(int));
  int nbytes = 0, tag = 7;
  bsp_get_tag(&nbytes, &tag);
  ck_assert(nbytes == -1 && tag == 7);
  void *tag_pointer = &tag, *payload;
  ck_assert_int_eq(bsp_hpmove(&tag_pointer, &payload), -1);
  ck_assert_ptr_eq(tag_pointer, &tag);
}
END_TEST

START_TEST(move_copies_at_most_what_is_asked_and_sent) {
  bsp_send(next, NULL, "abcdef", 6);
  bsp_send(next, NULL, "xyz", 3);
  bsp_sync();
  char text[] = "......";
  bsp_move(text, 2);
  ck_assert_str_eq(text, "ab....");
  assert_queue(1, 3);
  bsp_move(text, 6);
  ck_assert_str_eq(text, "xyz...");
}
END_TEST

static void assert_aligned(const void *pointer, size_t nbytes) {
  size_t alignment = alignof(max_align_t);
  while (alignment > 1 && alignment > nbytes) alignment /= 2;
  ck_assert_uint_eq((uintptr_t)pointer % alignment, 0);
}

static void pass_aligned_messages(size_t tag_size, size_t messages, char *area) {
  char data[64];
  fill(data, sizeof data, s);
  use_tag_size(tag_size);
  for (size_t i = 0; i < messages; i++) {
    if (i % 3 == 1) bsp_put(next, data, area, 0, 1); /* Disturbs the alignment in a table. */
    bsp_send(next, data, data, (16 + i) % sizeof data);
  }
  bsp_sync();
  for (size_t i = 0; i < messages; i++) {
    const size_t nbytes = (16 + i) % sizeof data;
    void *tag, *payload;
    ck_assert_int_eq(bsp_hpmove(&tag, &payload), (ptrdiff_t)nbytes);
    assert_aligned(tag, tag_size);
    assert_aligned(payload, nbytes);
    assert_filled(tag, tag_size, previous);
    assert_filled(payload, nbytes, previous);
  }
}

START_TEST(hpmove_aligns_tag_and_payload) {
  char *area = new_area(1);
  const size_t tag_sizes[] = {0, 1, 4, 8, 12, 16, 33};
  for (size_t i = 0; i < LENGTH(tag_sizes); i++) {
    pass_aligned_messages(tag_sizes[i], 1, area); /* Small enough to travel in a header. */
    pass_aligned_messages(tag_sizes[i], 64, area);
  }
  free_area(area);
}
END_TEST

START_TEST(hpmove_pointers_outlast_new_traffic) {
  enum { NBYTES = 300000 };
  char *data = allocate(NBYTES);
  fill(data, NBYTES, s);
  bsp_send(s, NULL, data, 100);
  bsp_sync();
  void *tag, *payload;
  ck_assert_int_eq(bsp_hpmove(&tag, &payload), 100);
  memset(data, 0, NBYTES);
  for (int t = 0; t < p; t++) bsp_send(t, NULL, data, NBYTES);
  assert_filled(payload, 100, s);
  free(data);
}
END_TEST

START_TEST(queued_payload_may_be_forwarded_unbuffered) {
  enum { NBYTES = 300000 };
  char *area = new_area(NBYTES);
  fill(area, NBYTES, s);
  void *tag, *payload = area;
  for (int hop = 1; hop <= 3; hop++) {
    bsp_hpsend(next, NULL, payload, NBYTES);
    if (hop > 1) bsp_hpput(next, payload, area, 0, NBYTES);
    bsp_sync();
    const int origin = (s + 3 * p - hop) % p;
    ck_assert_int_eq(bsp_hpmove(&tag, &payload), NBYTES);
    assert_filled(payload, NBYTES, origin);
    if (hop > 1) assert_filled(area, NBYTES, origin);
  }
  free_area(area);
}
END_TEST

void message_tests(void) {
  run_everywhere(message_lives_for_one_superstep);
  run_everywhere(empty_messages_count);
  run_everywhere(queue_is_ordered_by_pid_then_call);
  run_everywhere(send_copies_at_the_call);
  run_everywhere(set_tagsize_returns_the_value_last_set);
  run_everywhere(message_keeps_the_tag_size_it_was_sent_with);
  run_everywhere(empty_queue_gives_minus_one);
  run_everywhere(move_copies_at_most_what_is_asked_and_sent);
  run_everywhere(hpmove_aligns_tag_and_payload);
  run_everywhere(hpmove_pointers_outlast_new_traffic);
  run_everywhere(queued_payload_may_be_forwarded_unbuffered);
}
