/* Usage: groups SCENARIO */
#include "common.h"

#include <dirent.h>
#include <mpi.h>
#include <unistd.h>

/* ---- A sort that splits down to single processes ---- */

static int by_value(const void *left, const void *right) {
  return (*(const int *)left > *(const int *)right) - (*(const int *)left < *(const int *)right);
}

/* Plain BSPlib, which knows nothing of groups. */
static void pass_to_halves(bspx_buffer *keys, int pivot) {
  int lower = bsp_nprocs() / 2, upper = bsp_nprocs() - lower, count, *key = keys->data;
  for (int i = 0; i < (int)(keys->nbytes / sizeof *key); i++)
    bsp_send(key[i] < pivot ? i % lower : lower + i % upper, NULL, &key[i], sizeof *key);
  bsp_sync();
  bsp_qsize(&count, &keys->nbytes);
  free(keys->data);
  key = keys->data = allocate(keys->nbytes);
  for (int i = 0; i < count; i++) bsp_move(&key[i], sizeof *key);
}

static void quicksort(bspx_buffer *keys) {
  size_t count = keys->nbytes / sizeof(int);
  int *key = keys->data;
  qsort(key, count, sizeof *key, by_value);
  if (bsp_nprocs() == 1) return;
  int lower = bsp_nprocs() / 2;
  int pivot = count ? key[count * (size_t)lower / (size_t)bsp_nprocs()] : 0;
  bspx_broadcast(0, &pivot, &pivot, sizeof pivot);
  pass_to_halves(keys, pivot);
  bspx_split(bsp_pid() >= lower, 0);
  quicksort(keys);
  bspx_join();
}

static void sort(void) {
  enum { COUNT = 5000 };
  int *key = fill(allocate(COUNT * sizeof *key), COUNT * sizeof *key, bsp_pid());
  bspx_buffer keys = {key, COUNT * sizeof *key, 0}, before = {0}, after = {0};
  bspx_allgatherv(keys.data, keys.nbytes, &before, NULL);
  quicksort(&keys);
  EXPECT(keys.nbytes > 0);
  bspx_allgatherv(keys.data, keys.nbytes, &after, NULL);
  qsort(before.data, before.nbytes / sizeof *key, sizeof *key, by_value);
  EXPECT(after.nbytes == before.nbytes && !memcmp(after.data, before.data, after.nbytes));
  free(keys.data), free(before.data), free(after.data);
}

/* ---- What a group has, and what waits for the join ---- */

static void expect_message(int tag, size_t nbytes) {
  void *tag_place, *payload;
  EXPECT(bsp_hpmove(&tag_place, &payload) == (ptrdiff_t)nbytes && *(int *)tag_place == tag);
  EXPECT(is_filled(payload, nbytes, tag));
}

static void send_to_all(int tag, size_t nbytes) {
  void *payload = fill(allocate(nbytes), nbytes, tag);
  for (int pid = 0; pid < bsp_nprocs(); pid++) bsp_send(pid, &tag, payload, nbytes);
  free(payload);
}

static void work_in_group(int outer_pid, int outer_nprocs, int *cells) {
  int s = bsp_pid(), p = bsp_nprocs(), count, tag_size = sizeof s;
  EXPECT(p == (outer_nprocs + 1 - outer_pid % 2) / 2 && s == p - 1 - outer_pid / 2);
  bsp_qsize(&count, NULL);
  bsp_set_tagsize(&tag_size);
  EXPECT(count == 0 && tag_size == 0);
  bsp_push_reg(cells + 1, sizeof *cells);
  bsp_sync();
  for (int step = 0; step < 3 + outer_pid % 2; step++) {
    send_to_all(99, 70000);
    bsp_sync();
  }
  bsp_put((s + 1) % p, &s, cells + 1, 0, sizeof s);
  bspx_join();
  EXPECT(cells[1] == (s + p - 1) % p);
}

static void keep_state_of_size(size_t nbytes) {
  int s = bsp_pid(), p = bsp_nprocs(), cells[2] = {0}, count;
  bsp_push_reg(cells, sizeof cells);
  bsp_set_tagsize(&(int){sizeof s});
  bsp_sync();
  send_to_all(s, nbytes);
  bsp_sync();
  expect_message(0, nbytes);
  /* Twice, so that messages which were kept are kept again. */
  for (int split = 1; split <= 2; split++) {
    send_to_all(split * p + s, nbytes);
    bsp_put((s + 1) % p, &split, cells, 0, sizeof s);
    bspx_split(s % 2 ? -7 : 1000, -s);
    EXPECT(cells[0] == split);
    work_in_group(s, p, cells);
  }
  EXPECT(bsp_pid() == s && bsp_nprocs() == p);
  size_t total;
  bsp_qsize(&count, &total);
  EXPECT(count == 3 * p - 1 && total == (size_t)count * nbytes);
  for (int tag = 1; tag < 3 * p; tag++) expect_message(tag, nbytes);
  bsp_put((s + 1) % p, &s, cells, sizeof s, sizeof s);
  bsp_pop_reg(cells);
  bsp_sync();
  EXPECT(cells[1] == (s + p - 1) % p);
}

/* One group finishes, and joins, only when the other has joined. */
static void do_not_wait(void) {
  const char *path = getenv("MARKER");
  EXPECT(path);
  int s = bsp_pid();
  bspx_split(s % 2, 0);
  while (s % 2 && bsp_any(access(path, F_OK) != 0)) pause_ms(1);
  bspx_join();
  if (s == 0) EXPECT(fclose(fopen(path, "w")) == 0);
  bsp_sync();
  if (s == 0) unlink(path);
}

static void whole_program(int *sum) {
  bsp_begin(bsp_nprocs());
  bsp_push_reg(sum, sizeof *sum);
  *sum = bsp_sumI(bsp_pid() + 1);
  bsp_pop_reg(sum);
  bspx_split(0, 0); /* left to bsp_end */
  bsp_end();
}

/* Groups use the section's memory, but not that in which the outer queue lies, however long they
 * run and however far other members lag behind. */
static void keep_queue_beside_busy_group(void) {
  enum { NBYTES = 200000 };
  int s = bsp_pid();
  send_to_all(s, NBYTES);
  bspx_split(s % 2, 0);
  bsp_set_tagsize(&(int){sizeof s});
  for (int step = 0; step < (s % 2 ? 0 : 60); step++) {
    if (step == 1 || step > 55) send_to_all(99, NBYTES);
    bsp_sync();
  }
  bspx_join();
  if (s % 2) pause_ms(100);
  for (int tag = 0; tag < bsp_nprocs(); tag++) expect_message(tag, NBYTES);
}

static void machines(void) {
  sort();
  keep_state_of_size(8);
  keep_state_of_size(70000);
  keep_queue_beside_busy_group();
  do_not_wait();
  bspx_split(bsp_pid() % 2, 0);
  for (int run = 0, sum = 0; run < 2; run++) {
    whole_program(&sum);
    EXPECT(sum == bsp_nprocs() * (bsp_nprocs() + 1) / 2);
  }
  bspx_join();
}

/* ---- Nothing is left behind ---- */

static long count_descriptors(void) {
  DIR *folder = opendir("/proc/self/fd");
  long count = 0;
  EXPECT(folder);
  while (readdir(folder)) count++;
  closedir(folder);
  return count;
}

static long count_pages(bool resident) {
  char line[100], *rest;
  FILE *file = fopen("/proc/self/statm", "r");
  EXPECT(file && fgets(line, sizeof line, file));
  fclose(file);
  long mapped = strtol(line, &rest, 10);
  return resident ? strtol(rest, NULL, 10) : mapped;
}

/* MPI's profiling interface lets these stand between the library and MPI. */
static long communicators;

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *newcomm) {
  communicators++;
  return PMPI_Comm_create_group(comm, group, tag, newcomm);
}

int MPI_Comm_free(MPI_Comm *comm) {
  communicators--;
  return PMPI_Comm_free(comm);
}

static void split_often(long times) {
  static char bytes[2000];
  for (long i = 0; i < times; i++) {
    bsp_send(0, NULL, bytes, i % 64 ? 8 : sizeof bytes);
    bspx_split(bsp_pid() < i % 3, 0);
    bsp_push_reg(bytes, sizeof bytes);
    bspx_broadcast(0, bytes, bytes, sizeof bytes);
    if (i % 4 == 0) { /* The middle group sends while the inner one's memory may still be read. */
      bspx_split(0, 0);
      bspx_broadcast(0, bytes, bytes, sizeof bytes);
      bspx_join();
      bsp_put(0, bytes, bytes, 0, sizeof bytes);
    }
    bspx_join();
    bsp_sync();
  }
}

static void many_splits(void) {
  split_often(200);
  long descriptors = count_descriptors(), mapped = count_pages(false), resident = count_pages(true);
  long made = communicators;
  split_often(10000);
  mapped = count_pages(false) - mapped, resident = count_pages(true) - resident;
  fprintf(stderr, "process %d: %+ld pages mapped, %+ld resident\n", bsp_pid(), mapped, resident);
  EXPECT(count_descriptors() == descriptors && communicators == made);
#ifndef __SANITIZE_ADDRESS__ /* which holds freed memory back, and looks for leaks itself */
  /* An MPI may take thousands of messages to touch all of its own buffers. */
  bool by_mpi = strcmp(bspx_get_machine().transport, "alltoall") == 0;
  EXPECT(mapped < 64 && resident < (by_mpi ? 512 : 64));
#endif
}

/* ---- Ending inside groups ---- */

static void end_inside(void) {
  bspx_split(bsp_pid() % 2, -bsp_pid());
  if (bsp_nprocs() > 1) bspx_split(bsp_pid() == 0, 0);
}

static void end_in_one_group(void) {
  int s = bsp_pid();
  bspx_split(s % 2, 0);
  if (s % 2) bspx_join();
}

static void exit_inside(void) {
  end_inside();
  exit(0);
}

static void fail_inside(void) {
  end_inside();
  exit(3);
}

int main(int argc, char **argv) {
  static const Scenario scenarios[] = {SCENARIO(machines),
                                       SCENARIO(many_splits),
                                       SCENARIO(end_inside),
                                       SCENARIO(end_in_one_group),
                                       SCENARIO(exit_inside),
                                       SCENARIO(fail_inside),
                                       {0}};
  bsp_begin(bsp_nprocs());
  int s = bsp_pid();
  play(scenarios, argc, argv);
  bsp_end();
  printf("process %d goes on\n", s);
  return 0;
}
