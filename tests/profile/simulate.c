/* simulate FILE NPROCS SUPERSTEPS CAPACITY
 * Writes, through the library's own log, the profile of a run whose times are made up. Prints the
 * true count, w, h and time of each line, as bspprof's CSV has them. The hosts' clocks disagree by
 * minutes, and drift. */
#include "bsp/profile/log.h"
#include "support/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROTATING, TINY, BULK, RARE, LINE_COUNT, LATENCY_NS = 2000 };
static const char *const LINES[LINE_COUNT] = {"rotating.c:1", "tiny.c:2", "bulk.c:3", "rare.c:4"};

typedef struct {
  uint64_t count, w, h, time;
} truth;

static uint64_t draw(uint64_t below) {
  static uint64_t drawn;
  return hash_word(1, drawn++) % below;
}

static int line_of_step(uint64_t step, uint64_t steps) {
  if (step == steps / 2) return RARE;
  if (step % (steps / 10) < 4 && step) return ROTATING;
  return step % 16 == 5 && step > steps / 2 ? BULK : TINY;
}

static uint64_t work(int line, uint64_t step, uint32_t pid, uint32_t nprocs) {
  if (line == ROTATING) return (pid == step % nprocs ? 4000000 : 500000) + draw(1000000);
  if (line == RARE) return pid == nprocs - 1 ? 30000000 : 1000;
  return 100 + draw(200);
}

/* Odd pids are on the other host. */
static uint64_t on_clock_of(uint32_t pid, uint64_t time) {
  return pid % 2 ? time + time / 100000 + UINT64_C(123000000000) : time + 1000;
}

typedef struct {
  uint64_t began, entered, former_duration;
} process;

static void play(const open_log *logs, uint32_t nprocs, uint64_t steps, truth *lines) {
  process *all = calloc(nprocs, sizeof *all);
  for (uint64_t step = 0, time = 0; step < steps; step++) {
    int line = line_of_step(step, steps);
    uint64_t w = 0, last_entry = 0, h = line == BULK ? 100000 + draw(200000) : 8;
    for (uint32_t pid = 0; pid < nprocs; pid++) {
      all[pid].entered = all[pid].began + work(line, step, pid, nprocs);
      w = larger(w, all[pid].entered - all[pid].began);
      last_entry = larger(last_entry, all[pid].entered);
    }
    /* Now and then the system holds one process up inside the sync, while the others go on. */
    uint64_t done = last_entry + LATENCY_NS + h / 8, delay = draw(5000) ? 0 : 2000000;
    for (uint32_t pid = 0; pid < nprocs; pid++) {
      process *own = &all[pid];
      uint64_t left = done + (pid == step % nprocs ? delay : 0);
      flow moved = {h, 1};
      step_record record = {.key = hash_word(0, step),
                            .serial = step,
                            .began = on_clock_of(pid, own->began),
                            .entered = on_clock_of(pid, own->entered),
                            .left = on_clock_of(pid, left),
                            .neighbours = own->former_duration,
                            .bytes_out = h,
                            .bytes_in = h,
                            .calls_out = 1,
                            .calls_in = 1,
                            .site = (uint32_t)line};
      bspi_log_step(&logs[pid], &record, moved, moved);
      *own = (process){.began = left, .former_duration = left - own->began};
      flow *sent =
          &logs[pid].log.flows[(pid + (line == BULK ? 1 + step / 16 % 3 * 8 : 1)) % nprocs];
      *sent = (flow){sent->bytes + h, sent->calls + 1};
    }
    truth *sum = &lines[line];
    *sum = (truth){sum->count + 1, sum->w + w, sum->h + h, sum->time + done + delay - time};
    time = done + delay;
  }
  free(all);
}

static open_log open_one(const profile_head *head, char *bytes, uint32_t pid) {
  open_log opened = {.file = head, .log = parts_of_log(head, bytes + log_offset(head, pid))};
  *opened.log.head = (log_head){.state = LOG_CLOSED, .began = on_clock_of(pid, 0)};
  for (int line = 0; line < LINE_COUNT; line++) {
    site_name name = {.call = "bsp_sync", .nprocs = head->nprocs};
    copy_text(name.line, sizeof name.line, LINES[line]);
    bspi_find_site(&opened, name, pid == 0);
  }
  return opened;
}

int main(int argc, char **argv) {
  if (argc != 5) return 2;
  uint32_t nprocs = (uint32_t)strtoul(argv[2], NULL, 10);
  profile_head head = {.version = PROFILE_VERSION,
                       .nprocs = nprocs,
                       .hosts = 2,
                       .site_capacity = 8,
                       .flow_capacity = nprocs,
                       .step_capacity = (uint32_t)strtoul(argv[4], NULL, 10),
                       .program = "simulated",
                       .host = "nowhere",
                       .transport = "auto"};
  memcpy(head.magic, PROFILE_MAGIC, sizeof head.magic);
  head.checksum = head_checksum(&head);
  size_t size = log_offset(&head, nprocs);
  char *bytes = memcpy(calloc(size, 1), &head, sizeof head);
  open_log *logs = calloc(nprocs, sizeof *logs);
  for (uint32_t pid = 0; pid < nprocs; pid++) logs[pid] = open_one(&head, bytes, pid);

  truth lines[LINE_COUNT] = {{0}};
  play(logs, nprocs, strtoull(argv[3], NULL, 10), lines);
  for (int line = 0; line < LINE_COUNT; line++)
    printf("%s %" PRIu64 " %.9f %" PRIu64 " %.9f\n", LINES[line], lines[line].count,
           (double)lines[line].w * 1e-9, lines[line].h, (double)lines[line].time * 1e-9);

  for (uint32_t pid = 0; pid < nprocs; pid++)
    logs[pid].log.head->checksum = log_checksum(&head, logs[pid].log);
  FILE *file = fopen(argv[1], "wb");
  bool written = file && fwrite(bytes, size, 1, file) == 1 && !fclose(file);
  free(logs);
  free(bytes);
  return !written;
}
