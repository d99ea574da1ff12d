/* Times and counts each superstep. Nothing here adds an exchange to one: bspprof works out who
 * waited for whom. */
#include "bsp/profile/profiler.h"

#include "bsp/lines.h"
#include "bsp/profile/log.h"
#include "support/clock.h"
#include "support/hash.h"
#include "support/settings.h"

#include <bspx.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A tally as it ends a table: so small that a few words still fit the first line of an envelope.
 * One with greater numbers goes whole, followed by IS_LONG. */
typedef struct {
  uint8_t given_bytes, asked_bytes, given_calls, asked_calls;
} short_tally;
static const short_tally IS_LONG = {.given_bytes = UINT8_MAX};
_Static_assert(sizeof(tally) + sizeof(short_tally) <= MAX_TALLY_BYTES, "tables have room for both");

typedef struct {
  step_record record;
  flow out, in;
} superstep;

enum { KNOWN_SITES = 2048 };

static struct {
  profiler *innermost;
  open_log log;
  int section_pid;
  uint64_t clock_shift;
  superstep current, last;
  flow added_out, added_in; /* to the last one */
  uint64_t copy_began;
  char label[sizeof((site_name *)0)->label];
  uint64_t label_hash; /* 0 if there is none */
  /* An open hash table, which is emptied when it is half full. */
  struct {
    uint64_t hash;
    uint32_t number;
  } known[KNOWN_SITES];
  size_t known_count;
} run;

static uint64_t log_time(void) { return now() + run.clock_shift; }

static uint32_t at_most_32_bits(uint64_t count) { return (uint32_t)smaller(count, UINT32_MAX); }

/* ---- Sites ---- */

static void forget_sites(void) {
  memset(run.known, 0, sizeof run.known);
  run.known_count = 0;
}

static uint32_t name_site(void) {
  site_name name = {.nprocs = (uint32_t)bspi_ctx.nprocs, .depth = run.innermost->depth};
  if (bspi_call.site) copy_text(name.line, sizeof name.line, bspi_line(bspi_call.site).text);
  copy_text(name.call, sizeof name.call, bspi_call.name);
  if (run.label_hash) copy_text(name.label, sizeof name.label, run.label);
  return bspi_find_site(&run.log, name, bspi_ctx.pid == 0);
}

/* Returns whether the site was new, which is slow. */
static bool look_up_site(uint32_t *number) {
  uint64_t machine = (uint64_t)bspi_ctx.nprocs << 32 | run.innermost->depth << 1 | !bspi_ctx.pid;
  uint64_t hash = hash_word(hash_word((uintptr_t)bspi_call.site, machine),
                            (uintptr_t)bspi_call.name + run.label_hash) |
                  1;
  if (run.known_count == KNOWN_SITES / 2) forget_sites();
  size_t at = hash / 2 % KNOWN_SITES;
  while (run.known[at].hash != hash && run.known[at].hash) at = (at + 1) % KNOWN_SITES;
  bool is_new = !run.known[at].hash;
  if (UNLIKELY(is_new)) {
    run.known[at].hash = hash;
    run.known[at].number = name_site();
    run.known_count++;
  }
  *number = run.known[at].number;
  return is_new;
}

void bspx_label(const char *label) {
  if (!run.innermost) return;
  copy_text(run.label, sizeof run.label, label ? label : "");
  /* A word at a time, since a program may label every superstep. */
  run.label_hash = 0;
  for (size_t at = 0; at < sizeof run.label && run.label[at]; at += sizeof(uint64_t)) {
    uint64_t word;
    memcpy(&word, run.label + at, sizeof word);
    run.label_hash = hash_word(run.label_hash, word);
  }
}

/* ---- Traffic ---- */

static void add_flow(flow *sum, flow added) {
  sum->bytes += added.bytes;
  sum->calls += added.calls;
}

/* What stays within a process shows in the matrix, but is no part of h. */
static void count_sent(flow *sum, int pid, flow sent) {
  add_flow(&run.log.log.flows[run.innermost->section_pids[pid]], sent);
  if (pid != bspi_ctx.pid) add_flow(sum, sent);
}

void bspi_profile_copy_begins(void) { run.copy_began = now(); }

void bspi_profile_copy_ends(void) { run.current.record.copying += now() - run.copy_began; }

static char *write_tally(char *end, tally own) {
  short_tally brief = {(uint8_t)own.given_bytes, (uint8_t)own.asked_bytes, (uint8_t)own.given_calls,
                       (uint8_t)own.asked_calls};
  if ((own.given_bytes | own.asked_bytes | own.given_calls | own.asked_calls) >= UINT8_MAX) {
    end = mempcpy(end, &own, sizeof own);
    brief = IS_LONG;
  }
  return mempcpy(end, &brief, sizeof brief);
}

ALWAYS_INLINE void take_off_table(arrival *table, void *bytes, size_t nbytes) {
  table->size -= nbytes;
  memcpy(bytes, table->data + table->size, nbytes);
}

static tally take_tally(arrival *table) {
  short_tally brief;
  take_off_table(table, &brief, sizeof brief);
  tally told = {brief.given_bytes, brief.asked_bytes, brief.given_calls, brief.asked_calls};
  if (brief.given_bytes == IS_LONG.given_bytes) take_off_table(table, &told, sizeof told);
  return told;
}

char *bspi_append_tally(int pid, char *end) {
  peer *to = &bspi_ctx.peers[pid];
  uint64_t message_bytes = to->messages.payload_bytes + to->messages.count * bspi_ctx.tag_size;
  tally own = {to->puts.bytes + message_bytes, to->gets.bytes, to->puts.calls + to->messages.count,
               to->gets.calls};
  to->puts = to->gets = (call_totals){0};
  count_sent(&run.current.out, pid, (flow){own.given_bytes, own.given_calls});
  if (pid != bspi_ctx.pid) add_flow(&run.current.in, (flow){own.asked_bytes, own.asked_calls});
  return write_tally(end, own);
}

void bspi_profile_arrival(const delivery *tables) {
  for (arrival *table = tables->arrivals; table < tables->arrivals + tables->count; table++) {
    tally told = take_tally(table);
    if (told.asked_calls)
      count_sent(&run.current.out, table->source, (flow){told.asked_bytes, told.asked_calls});
    if (table->source != bspi_ctx.pid)
      add_flow(&run.current.in, (flow){told.given_bytes, told.given_calls});
  }
}

void bspi_profile_piece(int from, int to, size_t nbytes) {
  if (from == to) return;
  if (from == bspi_ctx.pid)
    count_sent(&run.added_out, to, (flow){nbytes, 1});
  else
    add_flow(&run.added_in, (flow){nbytes, 1});
}

/* ---- Supersteps ---- */

/* The next one begins after the profiler's own slow moments, which so count nowhere. */
static void log_last(bool was_slow) {
  step_record *step = &run.last.record;
  step->bytes_out = run.last.out.bytes;
  step->bytes_in = run.last.in.bytes;
  step->calls_out = at_most_32_bits(run.last.out.calls);
  step->calls_in = at_most_32_bits(run.last.in.calls);
  was_slow |= bspi_log_step(&run.log, step, run.last.out, run.last.in);
  run.current.record.began = was_slow ? log_time() : step->left;
}

void bspi_profile_entry(void) { run.current.record.entered = log_time(); }

void bspi_profile_exit(void) {
  profiler *own = run.innermost;
  step_record *step = &run.last.record;
  run.current.record.neighbours = step->left - step->began;
  run.last = run.current;
  run.current = (superstep){0};
  step->left = log_time();
  step->key = hash_word(own->identity, own->supersteps++);
  step->serial = run.log.log.head->supersteps;
  step->kind = (uint16_t)own->kind;
  own->kind = BY_PUT;
  bool was_slow = look_up_site(&step->site);
  run.label_hash = 0;
  log_last(was_slow);
}

void bspi_profile_prolong(void) {
  bspi_unlog_step(&run.log, &run.last.record, run.last.out, run.last.in);
  add_flow(&run.last.out, run.added_out);
  add_flow(&run.last.in, run.added_in);
  run.added_out = run.added_in = (flow){0};
  bool was_slow = run.current.record.began != run.last.record.left;
  run.last.record.left += log_time() - run.current.record.began;
  log_last(was_slow);
}

/* ---- Sections and groups ---- */

static void begin_section(profiler *own) {
  run.log = bspi_open_log();
  run.section_pid = bspi_ctx.pid;
  own->identity = run.log.section;
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++) own->section_pids[pid] = pid;
  forget_sites();
  run.label_hash = 0;

  log_head *head = run.log.log.head;
  uint64_t time = now(), clock_offset = read_clock(CLOCK_REALTIME) - time;
  if (head->state == LOG_ABSENT)
    *head = (log_head){.clock_offset = clock_offset, .began = time, .latest = time};
  head->state = LOG_OPEN;
  /* In an earlier section this pid may have been a process with another clock. */
  run.clock_shift = clock_offset - head->clock_offset;
  if ((int64_t)(time + run.clock_shift - head->latest) < 0) run.clock_shift = head->latest - time;
  run.last = (superstep){0};
  run.current = (superstep){.record.began = log_time()};
}

static void begin_group(profiler *own) {
  const profiler *outer = own->outer;
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++) {
    memcpy(bspi_table(bspi_ctx.side_lane, pid, 0, sizeof(int)).base, &run.section_pid, sizeof(int));
    bspi_post(bspi_ctx.side_lane, pid, sizeof(int));
  }
  const delivery *told = bspi_exchange(bspi_ctx.side_lane, (vote){0});
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++)
    memcpy(&own->section_pids[pid], told->arrivals[pid].data, sizeof(int));
  own->depth = outer->depth + 1;
  own->identity = hash_word(run.last.record.key, (uint64_t)own->section_pids[0]);
  bspi_profile_prolong(); /* forming the group is part of the split */
}

profiler *bspi_open_profiler(void) {
  if (!run.innermost && !bspi_settings.profile) return NULL;
  size_t nprocs = (size_t)bspi_ctx.nprocs;
  profiler *own = bspi_allocate(1, sizeof *own);
  *own = (profiler){.section_pids = bspi_allocate(nprocs, sizeof(int)), .outer = run.innermost};
  if (own->outer)
    begin_group(own);
  else
    begin_section(own);
  return run.innermost = own;
}

void bspi_close_profiler(void) {
  profiler *own = run.innermost;
  run.innermost = own->outer;
  free(own->section_pids);
  free(own);
  if (run.innermost) {
    run.current.record.flags = FOLLOWS_GROUP;
    return;
  }
  log_head *head = run.log.log.head;
  head->checksum = log_checksum(run.log.file, run.log.log);
  atomic_signal_fence(memory_order_release);
  head->state = LOG_CLOSED;
  bspi_close_log();
}
