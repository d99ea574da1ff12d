/* Check tests that run on every process of one section. */
#ifndef TESTS_RULES_SPMD_H
#define TESTS_RULES_SPMD_H

#include <bsp.h>
#include <check.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* The number of processes, this one's pid, and its neighbours in a ring. */
extern int p, s, next, previous;

/* A test starts in a fresh superstep with tag size 0, and pops what it pushes. A failure on any
 * process ends the job there and then, because the others would wait for it for ever. */
void run_everywhere(const TTest *test);

/* Zeroed memory, and the same registered. Registering ends the superstep. */
void *allocate(size_t nbytes);
void *new_area(size_t nbytes);
void free_area(void *area);

/* Bytes that depend on the seed and on their position. */
void fill(void *bytes, size_t nbytes, int seed);
#define assert_filled(bytes, nbytes, seed)                                                         \
  ck_assert_uint_eq(count_filled(bytes, nbytes, seed), nbytes)
size_t count_filled(const void *bytes, size_t nbytes, int seed);

/* Ends the superstep. */
void use_tag_size(size_t nbytes);

void registration_tests(void);
void transfer_tests(void);
void message_tests(void);
void size_tests(void);
void chunk_tests(void);

#endif
