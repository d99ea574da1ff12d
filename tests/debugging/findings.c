/* Programs in which BSP_CHECK finds something, and right ones that look much like them. */
#include "../programs/scenario.h"

#include <bspx.h>

enum { CELLS = 40000, REPEATS = 3 };
static int cells[CELLS], own[CELLS];
static int pid;

static void put_against_put(void) {
  if (pid == 1) bsp_put(0, &pid, cells, 8, sizeof pid); /* at first_put */
  if (pid == 2) bsp_put(0, &pid, cells, 8, sizeof pid); /* at second_put */
}

/* The first two share a record. */
static void within_a_record(void) {
  if (pid == 1) bsp_put(2, &pid, cells, 0, sizeof pid);
  if (pid == 1) bsp_put(2, &pid, cells, 4, sizeof pid);      /* at merged_put */
  if (pid == 2) bsp_put(2, own, cells, 4, sizeof cells - 4); /* at wide_put */
}

static void all_to_all(void) {
  for (int to = 0; to < 3; to++) bsp_put(to, &pid, cells, 0, sizeof pid); /* at common_put */
}

static void get_against_put(void) {
  cells[1] = 7;
  if (pid == 1) bsp_get(2, cells, 4, cells, sizeof pid); /* at lost_get */
  if (pid == 0) bsp_put(1, &pid, cells, 0, sizeof pid);  /* at winning_put */
}

static void get_against_get(void) {
  cells[0] = pid;
  if (pid == 1) bsp_get(1, cells, 0, own, sizeof pid); /* at first_get */
  if (pid == 1) bsp_get(2, cells, 0, own, sizeof pid); /* at second_get */
}

static void source_changes(void) {
  bsp_hpput((pid + 1) % 3, own, cells, 0, sizeof own); /* at changed_source */
  own[CELLS - 1]++;
}

static void target_changes(void) {
  bsp_hpget((pid + 1) % 3, cells, 0, own, sizeof pid); /* at changed_target */
  own[0]++;
}

static void far_target_changes(void) {
  if (pid == 1) bsp_hpput(2, own, cells, 0, sizeof pid); /* at changed_far_target */
  cells[0]++;
}

static void far_source_changes(void) {
  if (pid == 1) bsp_hpget(2, cells, 0, own, sizeof pid); /* at changed_far_source */
  cells[0]++;
}

static void source_is_written(void) {
  cells[0] = pid;
  if (pid == 1) bsp_hpput(2, cells, cells, 4, sizeof pid); /* at written_source */
  if (pid == 0) bsp_put(1, &pid, cells, 0, sizeof pid);    /* at source_writer */
}

static void far_source_is_written(void) {
  if (pid == 1) bsp_hpget(2, cells, 0, own, sizeof pid); /* at written_far_source */
  int five = 5;
  if (pid == 0) bsp_put(2, &five, cells, 0, sizeof five); /* at far_source_writer */
}

static void target_is_written(void) {
  if (pid == 1) bsp_hpput(2, &pid, cells, 0, sizeof pid); /* at written_target */
  if (pid == 0) bsp_put(2, &pid, cells, 0, sizeof pid);   /* at target_writer */
}

static void different_syncs(void) {
  /* NOLINTNEXTLINE(bugprone-branch-clone) */
  if (pid == 0)
    bsp_sync(); /* at sync_of_0 */
  else
    bsp_sync(); /* at sync_of_others */
}

static inline __attribute__((always_inline)) void inlined_sync(void) { bsp_sync(); }

static void copied_sync(void) {
  if (pid == 0) {
    inlined_sync();
    pause_ms(1);
  } else {
    inlined_sync();
  }
}

static void unread(void) {
  if (pid == 0) bsp_send(1, NULL, &pid, sizeof pid);
  if (pid == 2) bsp_send(1, NULL, &pid, sizeof pid); /* at unread_send */
  bsp_sync();
  if (pid == 1) bsp_move(own, sizeof pid);
}

static void unread_at_end(void) {
  bsp_send(0, NULL, NULL, 0); /* at last_send */
  bsp_sync();
  bsp_end(); /* at last_end */
  puts("went on");
  exit(0);
}

static void cut_short(void) {
  if (pid == 0) bsp_send(1, NULL, own, 12); /* at long_send */
  if (pid == 2) bsp_send(1, NULL, own, 4);
  bsp_sync();
  for (int i = 0; i < 2 && pid == 1; i++) bsp_move(own, 4); /* at short_move */
}

static void in_a_group(void) {
  bspx_split(pid > 0, 0);
  bsp_push_reg(own, sizeof own);
  bsp_sync();
  bsp_put(0, &pid, own, 0, sizeof pid); /* at group_put */
  bspx_join();
}

static void all_right(void) {
  int same = 4, next = (pid + 1) % 3;
  bsp_put(0, &same, cells, 0, sizeof same);
  bsp_put(next, own, cells, 4, sizeof cells - 4);
  bsp_get(next, cells, 0, own, sizeof own);
  bsp_send(next, NULL, &pid, sizeof pid);
  bsp_send(next, NULL, &pid, sizeof pid);
  own[1]++;
  bsp_sync();

  bsp_move(NULL, 0);
  bspx_split(0, 0);
  bspx_join();
  bsp_move(own, sizeof own);
  EXPECT(own[0] == (pid + 2) % 3);
  bsp_sync();

  for (int to = 0; to < 3 && pid == 0; to++) bsp_hpput(to, cells, cells, 0, sizeof pid);
  bsp_hpget(next, cells, 4, own, sizeof own - 8);
  cells[CELLS - 1]++;
  bsp_sync();
  EXPECT(cells[0] == same);
}

int main(int argc, char **argv) {
  static const Scenario SCENARIOS[] = {SCENARIO(put_against_put),
                                       SCENARIO(within_a_record),
                                       SCENARIO(all_to_all),
                                       SCENARIO(get_against_put),
                                       SCENARIO(get_against_get),
                                       SCENARIO(source_changes),
                                       SCENARIO(target_changes),
                                       SCENARIO(far_target_changes),
                                       SCENARIO(far_source_changes),
                                       SCENARIO(source_is_written),
                                       SCENARIO(far_source_is_written),
                                       SCENARIO(target_is_written),
                                       SCENARIO(different_syncs),
                                       SCENARIO(copied_sync),
                                       SCENARIO(unread),
                                       SCENARIO(unread_at_end),
                                       SCENARIO(cut_short),
                                       SCENARIO(in_a_group),
                                       SCENARIO(all_right),
                                       {0}};
  bsp_begin(bsp_nprocs());
  pid = bsp_pid();
  bsp_push_reg(cells, sizeof cells); /* at registration */
  for (int i = 1; i < argc; i++)
    for (int repeat = 0; repeat < REPEATS; repeat++) {
      cells[0] = own[0] = 0;
      if (!repeat) pause_ms(10); /* earns the checker its copy of `cells` */
      bsp_sync();
      play(SCENARIOS, 2, argv + i - 1);
      bsp_sync(); /* at common_sync */
    }
  bsp_end();
  puts("went on");
  return 0;
}
