/* What transfers cost in memory, summed over the processes. */
#include "scenario.h"

#include <bspx.h>
#include <sys/resource.h>

static const size_t MIB = (size_t)1 << 20, GIB = (size_t)1 << 30;

/* A figure of this process that the kernel gives in KiB, as bytes. */
static size_t status_bytes(const char *field) {
  FILE *file = fopen("/proc/self/status", "r");
  EXPECT(file);
  char line[256];
  do EXPECT(fgets(line, sizeof line, file));
  while (strncmp(line, field, strlen(field)) != 0);
  fclose(file);
  return 1024 * strtoul(line + strlen(field), NULL, 10);
}

/* Pages that two processes share count twice, so these sums err on the high side. */
static size_t total(const char *field) {
  size_t value = status_bytes(field), sum = 0;
  for (int t = 0; t < bsp_nprocs(); t++) bsp_send(t, NULL, &value, sizeof value);
  bsp_sync();
  for (int t = 0; t < bsp_nprocs(); t++) {
    bsp_move(&value, sizeof value);
    sum += value;
  }
  return sum;
}

static void expect_growth_below(const char *field, size_t before, size_t limit) {
  const size_t after = total(field);
  if (bsp_pid() != 0) return;
  printf("%s from %zu to %zu MiB\n", field, before / MIB, after / MIB);
  EXPECT(after < before + limit);
}

static void write_words(uint64_t *words, size_t nbytes, uint64_t factor) {
  for (size_t i = 0; i < nbytes / sizeof *words; i++) words[i] = i * factor;
}

static void expect_words(const uint64_t *words, size_t nbytes, uint64_t factor) {
  for (size_t i = 0; i < nbytes / sizeof *words; i++) EXPECT(words[i] == i * factor);
}

/* Process 0 puts nbytes to process 1, and, if asked, then gets as many back. */
static void transfer(size_t nbytes, int and_get) {
  const int s = bsp_pid();
  uint64_t *area = s < 2 ? calloc(nbytes, 1) : NULL;
  EXPECT(area || s >= 2);
  bsp_push_reg(area, area ? nbytes : 0);
  bsp_sync();
  if (s == 0) {
    write_words(area, nbytes, 3);
    bsp_put(1, area, area, 0, nbytes);
  }
  bsp_sync();
  if (s == 1) expect_words(area, nbytes, 3);
  if (and_get) {
    if (s == 0) bsp_get(1, area, 0, area, nbytes);
    if (s == 1) write_words(area, nbytes, 5);
    bsp_sync();
    if (s == 0) expect_words(area, nbytes, 5);
  }
  bsp_pop_reg(area);
  bsp_sync();
  free(area);
}

/* The two areas and a table at each end make four times the put. */
static void one_large_put(void) {
  const size_t resident = total("VmHWM:"), mapped = total("VmSize:");
  transfer(256 * MIB, 0);
  expect_growth_below("VmHWM:", resident, 5 * (256 * MIB));
  expect_growth_below("VmSize:", mapped, 7 * (256 * MIB));
}

static void burst(void) {
  const size_t before = total("VmRSS:");
  transfer(64 * MIB, 1);
  for (int step = 0; step < 2000; step++) bsp_sync();
  expect_growth_below("VmRSS:", before, 16 * MIB);
}

static void idle(int supersteps) {
  while (supersteps--) bsp_sync();
}

static long page_faults(void) {
  struct rusage usage;
  EXPECT(!getrusage(RUSAGE_SELF, &usage));
  return usage.ru_minflt;
}

/* A group's supersteps are part of the time between two bursts. */
static void bursts_between_groups(void) {
  static char payload[1 << 20];
  const int learning = 4, rounds = 20;
  long before = 0;
  for (int round = 0; round < learning + rounds; round++) {
    if (round == learning) before = page_faults();
    bsp_send(1 - bsp_pid(), NULL, payload, sizeof payload);
    idle(2);
    bspx_split(0, 0);
    idle(100);
    bspx_join();
  }
  const long faults = page_faults() - before, pages = sizeof payload / 4096;
  printf("%ld page faults\n", faults);
  EXPECT(faults < rounds * pages / 4);
}

/* Process 0 has the address space to see one message, but not two. */
static void senders_take_turns(void) {
  const size_t nbytes = 32 * MIB;
  char *payload = calloc(nbytes, 1);
  EXPECT(payload);
  struct rlimit limit;
  EXPECT(!getrlimit(RLIMIT_AS, &limit));
  limit.rlim_cur = status_bytes("VmSize:") + 7 * nbytes / 4;
  if (bsp_pid() == 0) EXPECT(!setrlimit(RLIMIT_AS, &limit));
  for (int turn = 0; turn < 6; turn++) {
    const int in_group = turn % 3;
    if (in_group) bspx_split(0, 0);
    idle(10);
    if (bsp_pid() == 1 + turn % 2) bsp_send(0, NULL, payload, nbytes);
    bsp_sync();
    void *tag, *message;
    if (bsp_pid() == 0) EXPECT((size_t)bsp_hpmove(&tag, &message) == nbytes);
    idle(2);
    if (in_group) bspx_join();
  }
  free(payload);
}

static void use_every_queue(long supersteps) {
  static long cells[16], passing;
  const int next = (bsp_pid() + 1) % bsp_nprocs();
  bsp_push_reg(cells, sizeof cells);
  bsp_sync();
  for (long step = 0; step < supersteps; step++) {
    bsp_put(next, &step, cells, 0, sizeof step);
    bsp_get(next, cells, 0, &cells[1], sizeof step);
    bsp_send(next, NULL, cells, sizeof cells);
    if (step % 16 == 0) bsp_push_reg(&passing, sizeof passing);
    if (step % 16 == 8) bsp_pop_reg(&passing);
    bsp_sync();
    EXPECT(cells[0] == step);
  }
}

static void many_supersteps(void) {
  use_every_queue(10000);
  const size_t before = total("VmRSS:");
  use_every_queue(1000000);
  expect_growth_below("VmRSS:", before, MIB);
}

static void huge(void) {
  transfer(5 * GIB / 2, 1);
  expect_growth_below("VmHWM:", 0, 16 * GIB);
}

int main(int argc, char **argv) {
  static const Scenario scenarios[] = {SCENARIO(one_large_put),
                                       SCENARIO(burst),
                                       SCENARIO(bursts_between_groups),
                                       SCENARIO(senders_take_turns),
                                       SCENARIO(many_supersteps),
                                       SCENARIO(huge),
                                       {NULL, NULL}};
  bsp_begin(bsp_nprocs());
  play(scenarios, argc, argv);
  bsp_end();
  return 0;
}
