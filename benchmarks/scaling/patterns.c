/* One superstep of each of several patterns of traffic, on a simulated cluster: see simulate.sh.
 *
 *   patterns bsp PATTERN    through the library, with a check of the data
 *   patterns mpi PATTERN    MPI_Alltoallv of the same bytes, with no packing; `counts` is the
 *                              MPI_Alltoall that would come before it
 *
 * Prints "pattern<TAB>microseconds", from a start at one instant until the last process is done. */
#include <bsp.h>
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WORD = 8, ROW = 512, BLOCK = 64 << 10 };

static int rank, size;

static bool nobody(int from, int to) { return (void)from, (void)to, false; }
static bool everybody(int from, int to) { return from != to; }
static bool from_first(int from, int to) { return from == 0 && to != 0; }
static bool to_first(int from, int to) { return from_first(to, from); }

/* On a torus that is as square as a power of two allows. */
static bool adjacent(int from, int to) {
  int width = 1 << (__builtin_ctz((unsigned)size) + 1) / 2, height = size / width;
  int across = (to % width - from % width + width) % width;
  int down = (to / width - from / width + height) % height;
  return (!down && (across == 1 || across == width - 1)) ||
         (!across && (down == 1 || down == height - 1));
}

typedef struct {
  const char *name;
  bool (*talks)(int from, int to);
  int bytes;
  enum { PUT, GET, HPPUT, REGISTER } call;
} pattern;

static const pattern PATTERNS[] = {
    {"counts", nobody, WORD, PUT},          {"empty", nobody, WORD, PUT},
    {"stencil", adjacent, ROW, PUT},        {"words", everybody, WORD, PUT},
    {"half_rows", everybody, ROW / 2, PUT}, {"rows", everybody, ROW, PUT},
    {"blocks", everybody, BLOCK, HPPUT},    {"scatter", from_first, WORD, PUT},
    {"gather", to_first, WORD, PUT},        {"scatter_rows", from_first, ROW, PUT},
    {"gather_rows", to_first, ROW, PUT},    {"stencil_get", adjacent, ROW, GET},
    {"register", nobody, WORD, REGISTER},
};

/* Each process sends the same bytes to all its partners, and has a place for those of each. */
typedef struct {
  const pattern *kind;
  uint64_t *source;
  char *target;
  int *partners, partner_count;
  int *send_counts, *receive_counts, *zeros, *places;
} traffic;

/* Large blocks would need 64 GiB at 1,024 processes, so the simulator folds their memory. */
static bool is_folded(const pattern *kind) { return kind->bytes == BLOCK; }

void *smpi_shared_malloc(size_t size, const char *file, int line);

static void *new_buffer(const pattern *kind, size_t bytes) {
  return is_folded(kind) ? smpi_shared_malloc(bytes, __FILE__, __LINE__) : calloc(1, bytes);
}

static uint64_t word_of(int process, size_t index) { return (uint64_t)(process + 1) << 32 | index; }

static int *new_counts(void) { return calloc((size_t)size, sizeof(int)); }

static traffic plan(const pattern *kind) {
  size_t bytes = (size_t)kind->bytes, all = bytes * (size_t)size;
  traffic made = {kind,
                  new_buffer(kind, bytes),
                  new_buffer(kind, all),
                  new_counts(),
                  0,
                  new_counts(),
                  new_counts(),
                  new_counts(),
                  new_counts()};
  for (size_t i = 0; i < bytes / WORD; i++) made.source[i] = word_of(rank, i);
  for (int other = 0; other < size; other++) {
    if (kind->talks(rank, other)) made.partners[made.partner_count++] = other;
    made.send_counts[other] = kind->talks(rank, other) ? kind->bytes : 0;
    made.receive_counts[other] = kind->talks(other, rank) ? kind->bytes : 0;
    made.places[other] = other * kind->bytes;
  }
  return made;
}

static void check(const traffic *moved) {
  if (is_folded(moved->kind)) return;
  for (int other = 0; other < size; other++) {
    const uint64_t *words = (const uint64_t *)(moved->target + moved->places[other]);
    for (size_t i = 0; i < (size_t)moved->receive_counts[other] / WORD; i++)
      if (words[i] != word_of(other, i))
        bsp_abort("%s: process %d has wrong data from %d\n", moved->kind->name, rank, other);
  }
}

static void superstep(traffic *moved) {
  size_t bytes = (size_t)moved->kind->bytes, own_place = bytes * (size_t)rank;
  for (int i = 0; i < moved->partner_count; i++) {
    int other = moved->partners[i];
    if (moved->kind->call == GET)
      bsp_get(other, moved->source, 0, moved->target + moved->places[other], bytes);
    else if (moved->kind->call == HPPUT)
      bsp_hpput(other, moved->source, moved->target, own_place, bytes);
    else
      bsp_put(other, moved->source, moved->target, own_place, bytes);
  }
  if (moved->kind->call == REGISTER) bsp_push_reg(moved->target, (size_t)rank);
  bsp_sync();
}

static void collective(traffic *moved) {
  if (!strcmp(moved->kind->name, "counts"))
    MPI_Alltoall(moved->send_counts, 1, MPI_INT, moved->receive_counts, 1, MPI_INT, MPI_COMM_WORLD);
  else
    MPI_Alltoallv(moved->source, moved->send_counts, moved->zeros, MPI_BYTE, moved->target,
                  moved->receive_counts, moved->places, MPI_BYTE, MPI_COMM_WORLD);
}

static double latest(double time) {
  MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return time;
}

/* A simulated cluster has one clock. Less than a second ahead. */
static void sleep_until(double time) {
  struct timespec nap = {0, (long)((time - MPI_Wtime()) * 1e9)};
  nanosleep(&nap, NULL);
}

static double seconds_of(void (*step)(traffic *), traffic *moved) {
  double start = ceil(latest(MPI_Wtime()) * 1e3 + 1) / 1e3;
  sleep_until(start);
  step(moved);
  double end = MPI_Wtime();
  /* What follows must not take the network from those who are still at work. */
  sleep_until(end + 0.5);
  return latest(end) - start;
}

static void register_buffers(traffic *moved) {
  size_t bytes = (size_t)moved->kind->bytes;
  bsp_push_reg(moved->source, bytes);
  bsp_push_reg(moved->target, bytes * (size_t)size);
  bsp_sync();
}

/* A first superstep makes the tables grow. Large blocks have none. */
static void warm_up(traffic *moved) {
  seconds_of(register_buffers, moved);
  if (is_folded(moved->kind)) return;
  seconds_of(superstep, moved);
  memset(moved->target, 0, (size_t)moved->kind->bytes * (size_t)size);
}

static const pattern *find_pattern(const char *name) {
  for (size_t i = 0; i < sizeof PATTERNS / sizeof *PATTERNS; i++)
    if (!strcmp(name, PATTERNS[i].name)) return &PATTERNS[i];
  bsp_abort("There is no pattern '%s'.\n", name);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (argc != 3) bsp_abort("Usage: patterns bsp|mpi PATTERN\n");
  bool uses_library = !strcmp(argv[1], "bsp");
  static traffic moved;
  moved = plan(find_pattern(argv[2]));
  if (uses_library) {
    bsp_begin(size);
    warm_up(&moved);
  }
  double seconds = seconds_of(uses_library ? superstep : collective, &moved);
  check(&moved);
  if (uses_library) bsp_end();
  if (rank == 0) printf("%s\t%.1f\n", argv[2], seconds * 1e6);
  return MPI_Finalize();
}
