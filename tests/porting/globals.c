/* Sets globals of many shapes in main, and checks them on every process, in several sections. */
#define _GNU_SOURCE
#include "expect.h"

#include <bsp.h>
#include <malloc.h>
#include <pthread.h>
#include <string.h>

enum { ROWS = 5, LARGE = 1 << 20, LINKS = 100000, ROUNDS = 16 };

struct link {
  long value;
  struct link *next, *previous;
};

struct tail {
  int count;
  const char *words[];
};

int round_number;
static int initialised = 7;
static double huge[1 << 18];
static struct {
  unsigned flag : 1;
  char name[12];
  int *inner;
} mixed;
static struct __attribute__((packed)) {
  char tag;
  int *pointer;
} packed;
static union {
  long number;
  int *pointer;
} either[2];

static const char *literal, *argument, *variable;
static char **arguments, *duplicate;
static int (*function)(int), (*library_function)(const char *);
static double *into_huge, **matrix, *large, *aligned;
static long *begin, *middle, *end;
static int *filled_late, *released, *by_thread[2];
static void *untyped, *not_an_address;
static struct link *ring;
struct link *pooled; /* external, or an optimiser drops the one thing that gives the pool a type */
static _Alignas(struct link) char pool[2 * sizeof(struct link)];
static struct tail *tail;
static FILE *output, *only_for_zero;
static int result, scribbled;

static int twice(int x) { return 2 * x; }

static int *counter(void) {
  static int count;
  return &count;
}

static void *allocate(size_t nbytes) {
  void *memory = malloc(nbytes);
  EXPECT(memory);
  return memory;
}

static void set_statics(char **argv) {
  initialised = 0;
  huge[1 << 17] = 2.5;
  *counter() = 11;
  mixed.flag = 1;
  memcpy(mixed.name, "mixed", sizeof "mixed");
  mixed.inner = packed.pointer = either[1].pointer = counter();
  either[0].number = 42;
  literal = "literal";
  arguments = argv;
  argument = argv[1] + 2;
  variable = getenv("GREETING");
  function = twice;
  library_function = puts;
  into_huge = &huge[1 << 17];
  not_an_address = (void *)16;
  output = stdout;
  only_for_zero = tmpfile();
}

static void check_statics(void) {
  EXPECT(initialised == 0 && huge[1 << 17] == 2.5 && *counter() == 11);
  EXPECT(mixed.flag && strcmp(mixed.name, "mixed") == 0 && mixed.inner == counter());
  EXPECT(packed.pointer == counter() && either[0].number == 42 && either[1].pointer == counter());
  EXPECT(strcmp(literal, "literal") == 0 && strcmp(argument, "word") == 0);
  EXPECT(strcmp(arguments[1], "--word") == 0 && !arguments[2] && strcmp(variable, "hi") == 0);
  EXPECT(function == twice && library_function == puts && into_huge == &huge[1 << 17]);
  EXPECT((uintptr_t)not_an_address == 16 && output == stdout);
  if (bsp_pid() == 0) EXPECT(fputs("text", only_for_zero) >= 0);
}

/* The first and the last block lie in different heaps of the thread's. */
static void *set_in_thread(void *unused) {
  enum { BLOCKS = 1100 };
  int *blocks[BLOCKS];
  for (int i = 0; i < BLOCKS; i++) *(blocks[i] = allocate(65536)) = i;
  for (int i = 1; i < BLOCKS - 1; i++) free(blocks[i]);
  by_thread[0] = blocks[0];
  by_thread[1] = blocks[BLOCKS - 1];
  return unused;
}

static void set_arrays(void) {
  pthread_t thread;
  EXPECT(!pthread_create(&thread, NULL, set_in_thread, NULL) && !pthread_join(thread, NULL));
  duplicate = strdup("duplicate");
  matrix = (double **)allocate(ROWS * sizeof *matrix);
  for (int i = 0; i < ROWS; i++) {
    matrix[i] = allocate(ROWS * sizeof **matrix);
    for (int j = 0; j < ROWS; j++) matrix[i][j] = 10 * i + j;
  }
  large = allocate(LARGE * sizeof *large);
  aligned = aligned_alloc(256, LARGE * sizeof *aligned);
  for (int i = 0; i < LARGE; i++) large[i] = aligned[i] = i;
  begin = allocate(3 * sizeof *begin); /* fills its chunk, so `end` is the first byte outside */
  middle = begin + 1;
  end = begin + 3;
  *middle = 5;
  untyped = calloc(4, sizeof(int));
  ((int *)untyped)[3] = 9;
  filled_late[2] = 8;
  released = allocate(64);
  free(released);
}

static void check_arrays(void) {
  EXPECT(strcmp(duplicate, "duplicate") == 0 && *by_thread[0] == 0 && *by_thread[1] == 1099);
  for (int i = 0; i < ROWS * ROWS; i++) {
    int row = i / ROWS, column = i % ROWS;
    EXPECT(matrix[row][column] == 10 * row + column);
  }
  EXPECT(large[LARGE - 1] == LARGE - 1 && aligned[LARGE - 1] == LARGE - 1);
  EXPECT((uintptr_t)aligned % 256 == 0);
  EXPECT(middle == begin + 1 && end == begin + 3 && *middle == 5);
  EXPECT(((int *)untyped)[3] == 9 && filled_late[2] == 8);
}

static void set_structures(void) {
  struct link *last = ring = allocate(sizeof *ring);
  ring->value = 0;
  for (int i = 1; i < LINKS; i++) {
    last->next = allocate(sizeof *last);
    *last->next = (struct link){.value = i, .previous = last};
    last = last->next;
  }
  last->next = ring;
  ring->previous = last;
  pooled = (struct link *)pool;
  pooled[0] = (struct link){.next = &pooled[1]};
  pooled[1] = (struct link){.value = 3, .next = ring};
  tail = allocate(sizeof *tail + 2 * sizeof *tail->words);
  tail->count = 2;
  tail->words[0] = "first";
  tail->words[1] = duplicate;
}

static void check_structures(void) {
  const struct link *link = ring;
  for (int i = 0; i < LINKS; i++, link = link->next)
    EXPECT(link->value == i && link->next->previous == link);
  EXPECT(link == ring && pooled->next->value == 3 && pooled->next->next == ring);
  EXPECT(strcmp(tail->words[0], "first") == 0 && tail->words[1] == duplicate);
}

static void first(void) {
  bsp_begin(bsp_nprocs());
  check_statics();
  check_arrays();
  check_structures();
  if (bsp_pid() == 0) result = 17;
  if (bsp_pid() != 0) scribbled = 1, matrix[1][1] = -1;
  free(aligned);
  aligned = NULL;
  ring->previous->next = NULL;
  for (struct link *next = NULL; ring; ring = next) {
    next = ring->next;
    free(ring);
  }
  pooled[1].next = NULL;
  bsp_end();
}

/* Every later section starts from process 0's state too, and the copies do not pile up. */
static void again(void) {
  bsp_begin(bsp_nprocs());
  EXPECT(result == 17 && !scribbled && matrix[1][1] == 11 && large[7] == round_number);
  struct mallinfo2 usage = mallinfo2();
  EXPECT(usage.uordblks + usage.hblkhd < (size_t)ROUNDS / 2 * LARGE * sizeof *large);
  if (bsp_pid() != 0) scribbled = 1;
  if (round_number == ROUNDS) fprintf(output, "ok\n");
  bsp_end();
}

int main(int argc, char **argv) {
  filled_late = calloc(3, sizeof *filled_late);
  bsp_init(first, argc, argv);
  set_statics(argv);
  set_arrays();
  set_structures();
  first();
  bsp_init(again, argc, argv);
  for (round_number = 1; round_number <= ROUNDS; round_number++) {
    large[7] = round_number;
    again();
  }
  return fclose(only_for_zero);
}
