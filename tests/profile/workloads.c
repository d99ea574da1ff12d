/* Programs whose supersteps are known, to be profiled. */
#include "../programs/scenario.h"
#include <bspx.h>
#include <mcbsp-profiling.h>
#include <signal.h>
#include <stdlib.h>

enum { BLOCK = 1 << 18 };
static char area[BLOCK], local[BLOCK];
static long repeats;

static int neighbour(void) { return (bsp_pid() + 1) % bsp_nprocs(); }

static void begin(void) {
  bsp_begin(bsp_nprocs());
  bsp_push_reg(area, BLOCK);
  bsp_sync();
}

static void planted(void) {
  begin();
  for (int i = 0; i < 5; i++) {
    pause_ms(bsp_pid() == 1 ? 20 : 2);
    bsp_sync(); /* at imbalance */
  }
  for (long i = 0; i < repeats; i++) {
    bsp_put(neighbour(), &i, area, 0, sizeof i);
    bsp_sync(); /* at flood */
  }
  for (int i = 0; i < 2000; i++) {
    bsp_put(neighbour(), local, area, 0, BLOCK);
    bsp_sync(); /* at volume */
  }
  bsp_end();
}

static void collectives(void) {
  memset(local, 1, BLOCK);
  bspx_gather(0, local, area, 1000); /* at gather */
  bsp_put(neighbour(), local, area, 0, 4);
  int one = 1, all;
  bspx_allreduce(&one, &all, 1, BSPX_INT32, BSPX_SUM); /* at allreduce */
  EXPECT(all == bsp_nprocs() && area[3] == 1);
  bspx_broadcast(0, local, area, BLOCK); /* at broadcast */
  EXPECT(area[BLOCK - 1] == 1);
}

/* The even pids form a group, and so do the odd ones, which take longer. */
static void groups(void) {
  int color = bsp_pid() % 2;
  bspx_split(color, -bsp_pid());
  for (int i = 0; i < 3 + 2 * color; i++) {
    bsp_send(neighbour(), NULL, local, 50);
    bsp_sync(); /* at grouped */
  }
  pause_ms(40L * color);
  bspx_join();
  bsp_sync(); /* at joined */
}

/* Each case checks its data too, since the profiler adds to the tables. */
static void traffic(void) {
  begin();
  int pid = bsp_pid(), nprocs = bsp_nprocs();
  memset(local, pid + 1, BLOCK);
  for (size_t i = 0; i < 100; i++) bsp_put(0, local, area, 800 * (size_t)pid + 8 * i, 8);
  bsp_sync(); /* at all_to_one */
  EXPECT(pid != 0 || area[800 * nprocs - 1] == nprocs);

  bsp_hpput(neighbour(), local, area, 0, BLOCK);
  bsp_sync(); /* at shift */
  EXPECT(area[BLOCK - 1] == (pid + nprocs - 1) % nprocs + 1);

  for (size_t i = 0; i < 7; i++) bsp_get(0, area, 10 * i, local + 10 * i, 10);
  bsp_sync(); /* at gets */
  EXPECT(local[69] == nprocs);

  int tag_size = sizeof pid, count, bytes;
  bsp_set_tagsize(&tag_size);
  bsp_sync();
  for (int to = 0; pid == 0 && to < nprocs; to++) bsp_send(to, &to, local, 20);
  bsp_sync(); /* at messages */
  bsp_qsize(&count, &bytes);
  EXPECT(count == 1 && bytes == 20);

  /* Small and large calls take different paths, and are all counted once. */
  for (size_t nbytes = 1; nbytes < BLOCK / 4; nbytes *= 2) {
    bsp_put(neighbour(), local, area, nbytes, nbytes);
    bsp_hpput(neighbour(), local, area, BLOCK / 4 + nbytes, nbytes);
    bsp_send(neighbour(), &pid, local, nbytes);
    bsp_hpget(neighbour(), area, BLOCK / 2, local + BLOCK / 2 + nbytes, nbytes);
  }
  bsp_sync(); /* at all_sizes */

  for (size_t nbytes = 254; nbytes <= 256; nbytes++) {
    bsp_put(neighbour(), local, area, 0, nbytes);
    bsp_sync(); /* at tally_limit */
  }

  if (pid == 0) { /* NOLINT(bugprone-branch-clone): they differ in their lines */
    bsp_sync();   /* at branch */
  } else {
    bsp_sync();
  }
  collectives();
  groups();
  bsp_end(); /* at end */
}

static void labels(void) {
  static const char *const LABELS[] = {"</script><img src=x onerror=alert(1)><!--<script>",
                                       "=1+1,\"quoted\"",
                                       "two\nlines \x1b[31m",
                                       "Latin-1 \xe9",
                                       "a€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€",
                                       "%s%n\\"};
  begin();
  for (size_t i = 0; i <= sizeof LABELS / sizeof *LABELS; i++) {
    bspx_label(i < sizeof LABELS / sizeof *LABELS ? LABELS[i] : NULL);
    bsp_sync();
  }
  mcbsp_profiling_set_description("described");
  bsp_sync();
  bsp_sync(); /* at unlabelled */
  bsp_end();
}

static void endless_labels(void) {
  begin();
  for (int i = 0; i < 3000; i++) {
    char label[32];
    snprintf(label, sizeof label, "round %d", i);
    bspx_label(label);
    bsp_sync(); /* at endless */
  }
  bsp_end();
}

static void cut_short(void (*how)(void)) {
  begin();
  for (int i = 0; i < 5; i++) bsp_sync(); /* at before_abort */
  bsp_sync();
  if (bsp_pid() == 1) how();
  bsp_sync();
  bsp_end();
}

static void call_abort(void) { bsp_abort("stop\n"); }
static void get_killed(void) { raise(SIGKILL); }
static void aborted(void) { cut_short(call_abort); }
static void killed(void) { cut_short(get_killed); }

static int section_size;

static void section(void) {
  bsp_begin(section_size);
  bsp_sync(); /* at section */
  bsp_end();
}

static void sections(void) {
  bsp_init(section, 0, NULL);
  for (int i = 0; i < 4; i++) {
    section_size = 2 + i % 2;
    section();
  }
}

int main(int argc, char **argv) {
  static const Scenario scenarios[] = {
      SCENARIO(planted), SCENARIO(traffic), SCENARIO(labels),   SCENARIO(endless_labels),
      SCENARIO(aborted), SCENARIO(killed),  SCENARIO(sections), {NULL, NULL}};
  repeats = argc > 2 ? strtol(argv[2], NULL, 10) : 1000;
  play(scenarios, argc, argv);
  return 0;
}
