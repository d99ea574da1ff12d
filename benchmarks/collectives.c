/* Times each collective beside MPI's own, and beside the same written with puts.
 *
 *   bsprun -n P collectives [NAME]... [BYTES]...
 *
 * Prints nanoseconds a call, each from the quickest of several batches; the three take turns. BYTES
 * is one process's part. The root moves on with each call, since an MPI root would otherwise run
 * ahead. For parts of different sizes, MPI's receivers are first told the sizes, as they would have
 * to be.
 */
#include <bspx.h>
#include <mpi.h>
#include <stdbool.h>
#include <string.h>

enum { BATCHES = 9, MAX_SIZES = 32, MAX_PROCESSES = 1024 };
static const double BATCH_SECONDS = 0.0005;

static int p, s, root, nbytes;
static size_t size, count;
static char *src, *dst, *inbox;
static size_t sizes[MAX_PROCESSES], got_sizes[MAX_PROCESSES];
static int counts[MAX_PROCESSES], got_counts[MAX_PROCESSES], starts[MAX_PROCESSES];
static bspx_buffer buffer;

/* ---- With puts ---- */

static void put(int pid, const char *from, char *area, size_t offset) {
  if (pid == s)
    memcpy(area + offset, from, size);
  else
    bsp_put(pid, from, area, offset, size);
}

static void put_broadcast(void) {
  for (int t = 0; s == root && t < p; t++)
    if (t != s) put(t, dst, dst, 0);
  bsp_sync();
}

static void put_gather(void) {
  put(root, src, dst, (size_t)s * size);
  bsp_sync();
}

static void put_allgather(void) {
  for (int t = 0; t < p; t++) put(t, src, dst, (size_t)s * size);
  bsp_sync();
}

static void put_scatter(void) {
  for (int t = 0; s == root && t < p; t++) put(t, src + (size_t)t * size, dst, 0);
  bsp_sync();
}

static void put_alltoall(void) {
  for (int t = 0; t < p; t++) put(t, src + (size_t)t * size, dst, (size_t)s * size);
  bsp_sync();
}

static const double *operand(int pid) {
  return (const double *)(pid == s ? src : inbox + (size_t)pid * size);
}

/* Gives the own operand to processes `first` to `last`, and adds up the first `operands`. */
static void put_and_add(int first, int last, int operands) {
  for (int t = first; t <= last; t++)
    if (t != s) put(t, src, inbox, (size_t)s * size);
  bsp_sync();
  if (operands == 1) memcpy(dst, operand(0), size);
  for (int t = 1; t < operands; t++) {
    const double *left = t == 1 ? operand(0) : (double *)dst, *right = operand(t);
    for (size_t i = 0; i < count; i++) ((double *)dst)[i] = left[i] + right[i];
  }
}

static void put_reduce(void) { put_and_add(root, root, s == root ? p : 0); }
static void put_allreduce(void) { put_and_add(0, p - 1, p); }
static void put_scan(void) { put_and_add(s, p - 1, s + 1); }
static void put_exscan(void) { put_and_add(s, p - 1, s); }

/* ---- The calls ---- */

#define ALL MPI_COMM_WORLD
#define BYTES(buffer) buffer, nbytes, MPI_BYTE
#define SUMS src, dst, (int)count, MPI_DOUBLE, MPI_SUM

/* X(name, ours, MPI's, with puts) */
/* clang-format off */
#define COLLECTIVES(X)                                                                             \
  X(broadcast, (root, dst, dst, size), MPI_Bcast(BYTES(dst), root, ALL), broadcast)                \
  X(reduce, (root, src, dst, count, BSPX_DOUBLE, BSPX_SUM), MPI_Reduce(SUMS, root, ALL), reduce)   \
  X(allreduce, (src, dst, count, BSPX_DOUBLE, BSPX_SUM), MPI_Allreduce(SUMS, ALL), allreduce)      \
  X(scan, (src, dst, count, BSPX_DOUBLE, BSPX_SUM), MPI_Scan(SUMS, ALL), scan)                     \
  X(exscan, (src, dst, count, BSPX_DOUBLE, BSPX_SUM), MPI_Exscan(SUMS, ALL), exscan)               \
  X(gather, (root, src, dst, size), MPI_Gather(BYTES(src), BYTES(dst), root, ALL), gather)         \
  X(allgather, (src, dst, size), MPI_Allgather(BYTES(src), BYTES(dst), ALL), allgather)            \
  X(scatter, (root, src, dst, size), MPI_Scatter(BYTES(src), BYTES(dst), root, ALL), scatter)      \
  X(alltoall, (src, dst, size), MPI_Alltoall(BYTES(src), BYTES(dst), ALL), alltoall)               \
  X(gatherv, (root, src, size, &buffer, got_sizes),                                                \
    MPI_Gather(&nbytes, 1, MPI_INT, got_counts, 1, MPI_INT, root, ALL);                            \
    MPI_Gatherv(BYTES(src), dst, got_counts, starts, MPI_BYTE, root, ALL), gather)                 \
  X(allgatherv, (src, size, &buffer, got_sizes),                                                   \
    MPI_Allgather(&nbytes, 1, MPI_INT, got_counts, 1, MPI_INT, ALL);                               \
    MPI_Allgatherv(BYTES(src), dst, got_counts, starts, MPI_BYTE, ALL), allgather)                 \
  X(scatterv, (root, src, sizes, &buffer),                                                         \
    MPI_Scatter(counts, 1, MPI_INT, got_counts, 1, MPI_INT, root, ALL);                            \
    MPI_Scatterv(src, counts, starts, MPI_BYTE, dst, *got_counts, MPI_BYTE, root, ALL), scatter)   \
  X(alltoallv, (src, sizes, &buffer, got_sizes),                                                   \
    MPI_Alltoall(counts, 1, MPI_INT, got_counts, 1, MPI_INT, ALL);                                 \
    MPI_Alltoallv(src, counts, starts, MPI_BYTE, dst, got_counts, starts, MPI_BYTE, ALL), alltoall)

#define DEFINE(name, arguments, theirs, puts)                                                      \
  static void our_##name(void) { bspx_##name arguments; }                                          \
  static void mpi_##name(void) { theirs; }
#define ENTRY(name, arguments, theirs, puts) {#name, {our_##name, mpi_##name, put_##puts}},
/* clang-format on */

COLLECTIVES(DEFINE)

/* EMPTY is an empty sync. */
enum { OURS, MPI, PUTS, EMPTY, WAYS };

typedef struct {
  const char *name;
  void (*ways[EMPTY])(void);
} contest;

static const contest CONTESTS[] = {COLLECTIVES(ENTRY)};

/* ---- Timing ---- */

static double time_batch(void (*call)(void), long calls) {
  MPI_Barrier(ALL);
  double start = bsp_time();
  for (long i = 0; i < calls; i++) {
    call();
    if (++root == p) root = 0;
  }
  double seconds = bsp_time() - start;
  bspx_allreduce(&seconds, &seconds, 1, BSPX_DOUBLE, BSPX_MAX);
  return seconds;
}

static void compare(const contest *entry) {
  void (*ways[WAYS])(void) = {entry->ways[OURS], entry->ways[MPI], entry->ways[PUTS], bsp_sync};
  long calls[WAYS];
  double best[WAYS];
  for (int way = 0; way < WAYS; way++) {
    time_batch(ways[way], 2L * p);
    for (calls[way] = p; time_batch(ways[way], calls[way]) < BATCH_SECONDS;) calls[way] *= 2;
  }
  for (int batch = 0; batch < BATCHES; batch++)
    for (int way = 0; way < WAYS; way++) {
      double time = 1e9 * time_batch(ways[way], calls[way]) / (double)calls[way];
      if (batch == 0 || time < best[way]) best[way] = time;
    }
  if (s == 0)
    printf("%-10s %9zu %10.0f %10.0f %10.0f %6.0f %8.2f %9.2f\n", entry->name, size, best[OURS],
           best[MPI], best[PUTS], best[EMPTY], best[OURS] / best[MPI], best[OURS] / best[PUTS]);
}

static char *new_area(size_t total) {
  char *area = malloc(total);
  if (!area) bsp_abort("There is no memory for %zu bytes.\n", total);
  for (size_t i = 0; i < total / sizeof(double); i++) ((double *)area)[i] = 1;
  bsp_push_reg(area, total);
  return area;
}

static void use_size(long wanted) {
  if (wanted < 8 || wanted % 8 || wanted > INT32_MAX / p)
    bsp_abort("%ld bytes: give a multiple of 8, such that all parts fit in 2 GiB.\n", wanted);
  nbytes = (int)wanted;
  size = (size_t)wanted;
  count = size / sizeof(double);
  for (int t = 0; t < p; t++) sizes[t] = size, counts[t] = nbytes, starts[t] = t * nbytes;
  char **areas[] = {&src, &dst, &inbox};
  for (int i = 0; i < 3; i++) {
    if (*areas[i]) bsp_pop_reg(*areas[i]);
    bsp_sync();
    free(*areas[i]);
    *areas[i] = new_area(size * (size_t)p);
  }
  buffer = (bspx_buffer){dst, 0, size * (size_t)p};
  bsp_sync();
}

int main(int argc, char **argv) {
  enum { CONTEST_COUNT = sizeof CONTESTS / sizeof *CONTESTS };
  long wanted[MAX_SIZES] = {8, 64, 512, 4 << 10, 32 << 10, 256 << 10, 2 << 20, 32 << 20};
  bool named[CONTEST_COUNT] = {false}, any_named = false;
  MPI_Init(&argc, &argv);
  bsp_begin(bsp_nprocs());
  p = bsp_nprocs(), s = bsp_pid();
  if (p > MAX_PROCESSES || argc >= MAX_SIZES) bsp_abort("Too many processes or arguments.\n");
  for (int i = 1, given = 0; i < argc; i++) {
    int c = 0;
    while (c < CONTEST_COUNT && strcmp(argv[i], CONTESTS[c].name) != 0) c++;
    if (c < CONTEST_COUNT) {
      any_named = named[c] = true;
      continue;
    }
    char *end;
    wanted[given] = strtol(argv[i], &end, 10);
    if (*end || !wanted[given]) bsp_abort("%s is neither a collective nor a size.\n", argv[i]);
    wanted[++given] = 0;
  }

  if (s == 0)
    puts("call           bytes       ours        MPI       puts   sync ours/MPI ours/puts");
  for (const long *next = wanted; *next; next++) {
    use_size(*next);
    for (int c = 0; c < CONTEST_COUNT; c++)
      if (named[c] || !any_named) compare(&CONTESTS[c]);
  }
  bsp_end();
  MPI_Finalize();
  return 0;
}
