/* From tables and replies to the bytes that they touch here, and the calls behind them. */
#include "bsp/checker/state.h"
#include "bsp/tables.h"

/* A checked machine makes no loans, so every put has its data behind its record. */
ALWAYS_INLINE memory_use read_transfer(record *head) {
  char *const *bases = bspi_ctx.areas.bases;
  if (LIKELY(head->kind < SHORT_SLOTS))
    return (memory_use){bases[head->kind] + head->offset, head->size, (char *)(head + 1),
                        .slot = head->kind};
  wide_record *wide = (wide_record *)head;
  return (memory_use){bases[head->offset] + wide->offset, wide->size, (char *)(wide + 1),
                      .slot = head->offset};
}

typedef struct {
  char *next, *end;
} put_reader;

static put_reader puts_in(const arrival *table) {
  table_parts found = take_apart(table);
  return (put_reader){table->data, found.parts & HAS_PUTS ? found.end_of_records : table->data};
}

ALWAYS_INLINE bool read_put(put_reader *reader, memory_use *put) {
  while (reader->next < reader->end) {
    record *head = (record *)reader->next;
    if (LIKELY(head->kind < SHORT_MESSAGE)) {
      *put = read_transfer(head);
      put->writes = true;
      reader->next = end_of_put(head);
      return true;
    }
    reader->next = end_of_message(read_message(head, bspi_ctx.tag_size));
  }
  return false;
}

typedef struct {
  const call_run *run;
  uint64_t used;
} run_reader;

/* One record may stand for the calls of several lines. */
static void add_by_line(checker *self, run_reader *lines, memory_use whole) {
  while (whole.size) {
    if (lines->used == lines->run->extent) *lines = (run_reader){lines->run + 1, 0};
    memory_use part = whole;
    part.size = smaller(whole.size, lines->run->extent - lines->used);
    part.from = lines->run->from;
    APPEND(self->accesses, part);
    lines->used += part.size;
    whole.at += part.size;
    whole.size -= part.size;
    if (whole.data) whole.data += part.size;
  }
}

void bspi_list_arrivals(checker *self, const delivery *tables) {
  for (int i = 0; i < tables->count; i++) {
    const arrival *table = &tables->arrivals[i];
    const account *with = &self->accounts[table->source];
    run_reader lines = {with->heard[PUTS].items, 0};
    memory_use made;
    for (put_reader reader = puts_in(table); read_put(&reader, &made);)
      add_by_line(self, &lines, made);

    lines = (run_reader){with->heard[GETS].items, 0};
    table_parts found = take_apart(table);
    for (char *next = found.requests; next < found.requests + found.request_bytes;) {
      made = read_transfer((record *)next);
      next = made.data;
      made.data = NULL;
      add_by_line(self, &lines, made);
    }
  }
}

static void list_results_from(checker *self, int owner, const char *reply) {
  const account *with = &self->accounts[owner];
  size_t total = 0;
  for (size_t i = 0; i < with->get_targets.count; i++) total += with->get_targets.items[i].size;
  char *data = reply ? bspi_keep(self, reply, total) : NULL;
  run_reader lines = {with->made[GETS].items, 0};
  for (size_t i = 0; i < with->get_targets.count; i++) {
    byte_range target = with->get_targets.items[i];
    add_by_line(self, &lines, (memory_use){target.at, target.size, data, .writes = true});
    if (data) data += target.size;
  }
}

void bspi_list_get_results(checker *self, const delivery *replies, const char *own_reply) {
  if (!replies && !own_reply) {
    for (int owner = 0; owner < bspi_ctx.nprocs; owner++) list_results_from(self, owner, NULL);
    return;
  }
  if (own_reply) list_results_from(self, bspi_ctx.pid, own_reply);
  for (int i = 0; replies && i < replies->count; i++)
    list_results_from(self, replies->arrivals[i].source, replies->arrivals[i].data);
}

ALWAYS_INLINE bool differ(const char *left, const char *right, size_t size) {
  return LIKELY(size == 8) ? memcmp(left, right, 8) != 0 : memcmp(left, right, size) != 0;
}

static bool put_was_undone(const arrival *table) {
  memory_use put;
  for (put_reader reader = puts_in(table); read_put(&reader, &put);)
    if (differ(put.at, put.data, put.size)) return true;
  return false;
}

static bool result_was_undone(const account *with, const char *reply) {
  for (size_t i = 0; i < with->get_targets.count; i++) {
    byte_range target = with->get_targets.items[i];
    if (differ(target.at, reply, target.size)) return true;
    reply += target.size;
  }
  return false;
}

/* What an unbuffered transfer read counts as its write: it too must last until the sync is over. */
static bool source_was_overwritten(const use_list *accesses) {
  for (size_t i = 0; i < accesses->count; i++) {
    const memory_use *made = &accesses->items[i];
    if (!made->writes && made->data && differ(made->at, made->data, made->size)) return true;
  }
  return false;
}

bool bspi_some_write_was_undone(const checker *self, const delivery *tables,
                                const delivery *replies, const char *own_reply) {
  for (int i = 0; i < tables->count; i++)
    if (put_was_undone(&tables->arrivals[i])) return true;
  for (int i = 0; replies && i < replies->count; i++)
    if (result_was_undone(&self->accounts[replies->arrivals[i].source], replies->arrivals[i].data))
      return true;
  return (own_reply && result_was_undone(&self->accounts[bspi_ctx.pid], own_reply)) ||
         source_was_overwritten(&self->accesses) || source_was_overwritten(&self->unbuffered_ends);
}
