/* Programs that use the operating system around and inside their section. */
#define _GNU_SOURCE
#include "../programs/scenario.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *path;

static void waits_for_children(void) {
  bsp_begin(bsp_nprocs());
  if (!fork()) _exit(0);
  int children = 0;
  while (wait(NULL) > 0) children++;
  EXPECT(children == 1);
  bsp_end();
}

/* The file has the numbers from 1, and is longer than a buffer. */
static void reads_inherited_file(void) {
  FILE *file = fopen(path, "r");
  char line[16];
  EXPECT(file && fgets(line, sizeof line, file));
  bsp_begin(bsp_nprocs());
  long last = 1;
  while (fgets(line, sizeof line, file)) EXPECT(strtol(line, NULL, 10) == ++last);
  EXPECT(last == 10000);
  bsp_end();
}

static void reads_input_ahead(void) {
  EXPECT(getchar() == 'a');
  bsp_begin(bsp_nprocs());
  EXPECT(getchar() == (bsp_pid() == 0 ? 'b' : EOF));
  bsp_end();
}

/* Sends `size` bytes to every process, in pieces, so that the tables grow side by side. */
static void send_to_all(size_t size) {
  static unsigned char piece[20000];
  size_t count = size / sizeof piece;
  for (size_t i = 0; i < count; i++) {
    memset(piece, (int)i + bsp_pid(), sizeof piece);
    for (int pid = 0; pid < bsp_nprocs(); pid++) bsp_send(pid, NULL, piece, sizeof piece);
  }
  bsp_sync();
  for (size_t source = 0; source < (size_t)bsp_nprocs(); source++)
    for (size_t i = 0; i < count; i++) {
      bsp_move(piece, sizeof piece);
      EXPECT(piece[0] == (unsigned char)(i + source) &&
             !memcmp(piece, piece + 1, sizeof piece - 1));
    }
}

static void prints_and_sends(void) {
  bsp_begin(bsp_nprocs());
  for (int line = 0; line < 1000; line++) fprintf(line % 2 ? stdout : stderr, "%80d\n", line);
  send_to_all(100000);
  bsp_end();
}

/* Each burst takes up to 1/4 of the limit on the size of files. */
static void sends_bursts(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  bsp_begin(3);
  for (size_t burst = 0; burst < 8; burst++) {
    send_to_all(limit.rlim_cur / (24 + 7 * (burst % 3)));
    for (int pause = 0; pause < (burst % 4 == 3 ? 100 : 0); pause++) send_to_all(20000);
  }
  bsp_end();
}

static void sends_too_much(void) {
  bsp_begin(bsp_nprocs());
  send_to_all(8 << 20);
  bsp_end();
}

static void has_no_environment(void) {
  clearenv();
  bsp_begin(2);
  bsp_end();
}

static void blocks_signals(void) {
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_BLOCK, &signals, NULL);
  bsp_begin(2);
  bsp_end();
  sigprocmask(SIG_BLOCK, NULL, &signals);
  EXPECT(sigismember(&signals, SIGCHLD));
  bsp_begin(2);
  bsp_sync();
  if (bsp_pid() == 0) raise(SIGKILL);
  pause_ms(5000);
  _exit(0);
}

static void is_bound(void) {
  cpu_set_t before, own, other;
  sched_getaffinity(0, sizeof before, &before);
  bsp_begin(2);
  sched_getaffinity(0, sizeof own, &own);
  bsp_push_reg(&own, sizeof own);
  bsp_sync();
  bsp_get(1 - bsp_pid(), &own, 0, &other, sizeof other);
  bsp_sync();
  CPU_AND(&other, &other, &own);
  if (bsp_pid() == 0)
    puts(CPU_EQUAL(&own, &before) ? "free" : CPU_COUNT(&other) ? "overlap" : "apart");
  bsp_end();
  sched_getaffinity(0, sizeof own, &own);
  EXPECT(CPU_EQUAL(&own, &before));
}

static void aborts_without_memory(void) {
  bsp_begin(1);
  setrlimit(RLIMIT_DATA, &(struct rlimit){4096, 4096});
  for (size_t size = 1 << 20; size; size -= size > 2048 ? size / 2 : 8)
    for (void *volatile taken = &size; taken;) taken = malloc(size);
  bsp_abort("no memory for %d elements", 5);
}

int main(int argc, char **argv) {
  /* clang-format off */
  static const Scenario scenarios[] = {
      SCENARIO(waits_for_children), SCENARIO(reads_inherited_file), SCENARIO(reads_input_ahead),
      SCENARIO(prints_and_sends), SCENARIO(sends_bursts), SCENARIO(sends_too_much),
      SCENARIO(has_no_environment), SCENARIO(blocks_signals), SCENARIO(is_bound),
      SCENARIO(aborts_without_memory), {NULL, NULL}};
  /* clang-format on */
  path = argv[argc - 1];
  play(scenarios, argc, argv);
  return 0;
}
