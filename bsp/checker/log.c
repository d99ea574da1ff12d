/* The lines of this superstep's calls, and how they reach the processes that the calls concern. */
#include "bsp/checker/state.h"
#include "bsp/queue.h"

#include <stdlib.h>

enum { LEAST_COPY_BLOCK = 16 << 10 };

const char *bspi_name_of(transfer_kind kind) {
  static const char *const NAMES[] = {
      [BY_PUT] = "bsp_put",     [BY_HPPUT] = "bsp_hpput", [BY_GET] = "bsp_get",
      [BY_HPGET] = "bsp_hpget", [BY_SEND] = "bsp_send",   [BY_HPSEND] = "bsp_hpsend"};
  return NAMES[kind];
}

static stream stream_of(transfer_kind kind) {
  return kind <= BY_HPPUT ? PUTS : kind <= BY_HPGET ? GETS : SENDS;
}

char *bspi_keep(checker *self, const void *bytes, size_t nbytes) {
  byte_range *room = &self->copy_room;
  if (!room->at || room->size < nbytes) {
    room->size = larger(nbytes, LEAST_COPY_BLOCK);
    room->at = bspi_reallocate(NULL, room->size, 1);
    APPEND(self->copies, room->at);
  }
  char *copy = memcpy(room->at, bytes, nbytes);
  *room = (byte_range){copy + nbytes, room->size - nbytes};
  return copy;
}

static origin current_call(transfer_kind kind) {
  return (origin){bspi_code_place(bspi_call.site), kind, bspi_ctx.pid};
}

static OUT_OF_LINE void watch_own_end(checker *self, transfer_kind kind, const void *local,
                                      size_t nbytes) {
  memory_use end = {(char *)local, nbytes, .from = current_call(kind),
                    .writes = stream_of(kind) == GETS};
  self->wants_logs |= stream_of(kind) != SENDS;
  if (self->sanitizes) bspi_require_allocated(&end);
  if (!is_unbuffered(kind) || !nbytes || bspi_lies_in_queue(local)) return;
  if (self->finds) end.data = bspi_keep(self, local, nbytes);
  APPEND(self->unbuffered_ends, end);
  self->wants_logs = true;
}

static OUT_OF_LINE void start_run(account *with, transfer_kind kind) {
  with->last_site[stream_of(kind)] = bspi_call.site;
  APPEND(with->made[stream_of(kind)], (call_run){.from = current_call(kind)});
}

void bspi_check_transfer(transfer_kind kind, int pid, const void *local, size_t nbytes) {
  checker *self = bspi_ctx.checker;
  account *with = &self->accounts[pid];
  stream way = stream_of(kind);
  run_list *runs = &with->made[way];
  if (UNLIKELY(with->last_site[way] != bspi_call.site ||
               runs->items[runs->count - 1].from.kind != kind))
    start_run(with, kind);
  runs->items[runs->count - 1].extent += way == SENDS ? 1 : nbytes;
  if (way == GETS) APPEND(with->get_targets, (byte_range){(char *)local, nbytes});
  if (UNLIKELY(is_unbuffered(kind) || self->sanitizes)) watch_own_end(self, kind, local, nbytes);
}

void bspi_check_short_move(size_t size, size_t taken) {
  checker *self = bspi_ctx.checker;
  if (!self->finds) return;
  APPEND(self->short_moves, (short_move){bspi_code_place(bspi_call.site),
                                         messages_left(&bspi_ctx.inbox), size, taken});
  self->wants_logs = true;
}

typedef struct {
  code_place sync_site;
  uint64_t counts[STREAM_COUNT];
  call_run runs[];
} log_table;

static void post_log(const account *with, int pid) {
  size_t size = sizeof(log_table);
  for (stream way = 0; way < STREAM_COUNT; way++) size += with->made[way].count * sizeof(call_run);
  log_table *table = (log_table *)bspi_table(bspi_ctx.side_lane, pid, 0, size).base;
  table->sync_site = bspi_code_place(bspi_call.site);
  call_run *next = table->runs;
  for (stream way = 0; way < STREAM_COUNT; way++) {
    table->counts[way] = with->made[way].count;
    for (size_t i = 0; i < with->made[way].count; i++) *next++ = with->made[way].items[i];
  }
  bspi_post(bspi_ctx.side_lane, pid, size);
}

static void read_log(account *with, const log_table *table) {
  with->sync_site = table->sync_site;
  const call_run *next = table->runs;
  for (stream way = 0; way < STREAM_COUNT; way++) {
    with->heard[way].count = 0;
    for (size_t i = 0; i < table->counts[way]; i++) APPEND(with->heard[way], *next++);
  }
}

void bspi_share_logs(checker *self) {
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++) post_log(&self->accounts[pid], pid);
  const arrival *logs = bspi_exchange(bspi_ctx.side_lane, (vote){0})->arrivals;
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++)
    read_log(&self->accounts[pid], (const log_table *)logs[pid].data);
  self->has_logs = true;
}

void bspi_forget_superstep(checker *self) {
  for (account *with = self->accounts; with < self->accounts + bspi_ctx.nprocs; with++) {
    run_list spare = with->made[QUEUED];
    with->made[QUEUED] = with->made[SENDS];
    with->made[SENDS] = spare;
    for (stream way = 0; way <= SENDS; way++) {
      with->made[way].count = 0;
      with->last_site[way] = NULL;
    }
    with->get_targets.count = 0;
  }
  while (self->copies.count) free(self->copies.items[--self->copies.count]);
  self->copy_room = (byte_range){0};
  self->unbuffered_ends.count = self->accesses.count = self->short_moves.count = 0;
  self->wants_logs = self->has_logs = false;
}
