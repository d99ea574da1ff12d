/* A put, from the call to the write on its receiver. */
#include "bsp/puts.h"

#include "bsp/checks.h"
#include "bsp/observe.h"
#include "bsp/queue.h"
#include "bsp/tables.h"
#include "support/memory.h"

/* The most that a put takes beyond its data. */
enum { SHORT_OVERHEAD = 7 + sizeof(record), WIDE_OVERHEAD = 7 + sizeof(wide_record) };

static inline size_t short_put_bytes(size_t size) { return sizeof(record) + round_up(size, 8); }

/* Returns the place for the data. A put that continues the previous one extends its record, and
 * finds its place without the cursor, so that it need not wait for the previous call's store. */
ALWAYS_INLINE char *append_short(peer *to, short_place place, size_t nbytes) {
  record *head = to->run;
  size_t before;
  if (place == to->run_end &&
      (before = (uint32_t)place - head->offset) + nbytes <= MAX_SHORT_SIZE) {
    head->size = (uint16_t)(before + nbytes);
    to->table.cursor = (char *)head + short_put_bytes(before + nbytes);
  } else {
    before = 0;
    to->run = head = next_record(&to->table);
    write_record(head, place, nbytes);
    to->table.cursor = (char *)head + short_put_bytes(nbytes);
  }
  to->run_end = place + nbytes;
  return (char *)(head + 1) + before;
}

static void append_wide(int pid, wide_record put, const void *data, size_t data_bytes) {
  peer *to = reserve(pid, WIDE_OVERHEAD + data_bytes);
  wide_record *head = (wide_record *)next_record(&to->table);
  *head = put;
  copy_into_table(head + 1, data, data_bytes);
  to->table.cursor = (char *)(head + 1) + round_up(data_bytes, 8);
  to->run = &head->head;
  to->run_end = 0;
}

/* The queue lies in tables that their senders may refill during the sync. */
static bool suits_loan(int pid, const void *src, size_t nbytes) {
  return nbytes >= bspi_smallest_loan(bspi_ctx.members, pid) && !bspi_lies_in_queue(src);
}

static void add_loan(loan added) {
  bspi_ctx.loans =
      bspi_extend(bspi_ctx.loans, &bspi_ctx.loan_capacity, bspi_ctx.loan_count + 1, sizeof added);
  bspi_ctx.loans[bspi_ctx.loan_count++] = added;
}

ALWAYS_INLINE void put_in_general(int pid, const void *src, const void *area, size_t offset,
                                  size_t nbytes, bool unbuffered, call_site site) {
  enter_section_call(unbuffered ? "bsp_hpput" : "bsp_put", site);
  slot_number slot = check_transfer(pid, area, offset, nbytes, "source", src);
  if (!slot) return;
  observe_transfer(unbuffered ? BY_HPPUT : BY_PUT, pid, src, nbytes);
  count_call(&bspi_ctx.peers[pid].puts, nbytes);
  if (unbuffered && may_lend() && suits_loan(pid, src, nbytes)) {
    append_wide(pid, (wide_record){{slot, LOANED_TRANSFER, 0}, nbytes, offset}, &src, sizeof src);
    add_loan((loan){pid, src, nbytes});
  } else if (is_short(slot, offset, nbytes)) {
    peer *to = reserve(pid, SHORT_OVERHEAD + nbytes);
    copy_into_table(append_short(to, place_of(slot, offset), nbytes), src, nbytes);
  } else {
    append_wide(pid, (wide_record){{slot, WIDE_TRANSFER, 0}, nbytes, offset}, src, nbytes);
  }
  observe_copied(nbytes);
}

/* Six arguments each, so that the fast path can jump here and needs no stack frame. */
static OUT_OF_LINE void put_slowly(int pid, const void *src, const void *area, size_t offset,
                                   size_t nbytes, call_site site) {
  put_in_general(pid, src, area, offset, nbytes, false, site);
}

static OUT_OF_LINE void hpput_slowly(int pid, const void *src, const void *area, size_t offset,
                                     size_t nbytes, call_site site) {
  put_in_general(pid, src, area, offset, nbytes, true, site);
}

/* The fast path. False if the put is wrong, rare, or needs the table to grow. */
ALWAYS_INLINE bool put_quickly(bool counts, int pid, const void *src, const void *area,
                               size_t offset, size_t nbytes) {
  if (UNLIKELY((unsigned)pid >= (counts ? bspi_ctx.fast_nprocs : bspi_ctx.uncounted_nprocs)))
    return false;
  short_place place = locate(pid, area, offset, nbytes, src);
  if (!place) return false;
  peer *to = &bspi_ctx.peers[(unsigned)pid];
  if (UNLIKELY(!has_room(&to->table, SHORT_OVERHEAD + nbytes))) return false;
  if (counts) count_call(&to->puts, nbytes);
  copy_bytes(append_short(to, place, nbytes), src, nbytes);
  return true;
}

/* Counting would add a twentieth to every put, so a profiled run has its own copy of that path. */
ALWAYS_INLINE bool put_if_profiled(int pid, const void *src, const void *area, size_t offset,
                                   size_t nbytes) {
  return LIKELY(bspi_ctx.profiler) &&
         BY_SIZE(nbytes, NEVER_LOANED_BYTES, put_quickly, true, pid, src, area, offset);
}

static FAST_ENTRY OUT_OF_LINE void put_otherwise(int pid, const void *src, const void *area,
                                                 size_t offset, size_t nbytes, call_site site) {
  if (!put_if_profiled(pid, src, area, offset, nbytes))
    put_slowly(pid, src, area, offset, nbytes, site);
}

static FAST_ENTRY OUT_OF_LINE void hpput_otherwise(int pid, const void *src, const void *area,
                                                   size_t offset, size_t nbytes, call_site site) {
  if (!put_if_profiled(pid, src, area, offset, nbytes))
    hpput_slowly(pid, src, area, offset, nbytes, site);
}

FAST_ENTRY void bsp_put(bsp_pid_t pid, const void *src, const void *area, size_t offset,
                        size_t nbytes) {
  if (!BY_SIZE(nbytes, MAX_SHORT_SIZE, put_quickly, false, pid, src, area, offset))
    put_otherwise(pid, src, area, offset, nbytes, CALLER);
}

FAST_ENTRY void bsp_hpput(bsp_pid_t pid, const void *src, const void *area, size_t offset,
                          size_t nbytes) {
  if (!BY_SIZE(nbytes, NEVER_LOANED_BYTES, put_quickly, false, pid, src, area, offset))
    hpput_otherwise(pid, src, area, offset, nbytes, CALLER);
}

void bspi_lend_put_sources(void) {
  for (const loan *lent = bspi_ctx.loans; lent < bspi_ctx.loans + bspi_ctx.loan_count; lent++)
    bspi_lend(bspi_ctx.members, lent->borrower, lent->bytes, lent->nbytes);
  bspi_ctx.loan_count = 0;
  bspi_ctx.has_loans = true;
}

/* Returns the end of the record. */
static OUT_OF_LINE char *write_rare_record(record *head, int source) {
  if (head->kind >= SHORT_MESSAGE) return end_of_message(read_message(head, bspi_ctx.tag_size));
  const wide_record *put = (const wide_record *)head;
  char *target = bspi_ctx.areas.bases[head->offset] + put->offset;
  if (head->kind == LOANED_TRANSFER)
    borrow(source, put + 1, target, put->size);
  else
    memcpy(target, put + 1, put->size);
  return end_of_put(head);
}

/* Writes short puts while they have this size. With a fixed step, the processor can run ahead of
 * the loads. */
ALWAYS_INLINE char *write_alike(char *next, const char *end, char *const *bases, size_t size) {
  size_t step = short_put_bytes(size);
  const record *head = (const record *)next;
  do {
    prefetch_to_read(next);
    copy_bytes(bases[head->kind] + head->offset, head + 1, size);
    next += step;
    head = (const record *)next;
  } while (next < end && head->size == size && head->kind < SHORT_SLOTS);
  return next;
}

static void write_puts_of(const arrival *table) {
  char *const *bases = bspi_ctx.areas.bases;
  char *next = table->data, *end = take_apart(table).end_of_records;
  while (next < end) {
    record *head = (record *)next;
    if (UNLIKELY(head->kind >= SHORT_SLOTS))
      next = write_rare_record(head, table->source);
    else if (head->size == 8)
      next = write_alike(next, end, bases, 8);
    else
      next = write_alike(next, end, bases, head->size);
  }
}

void bspi_write_puts(const delivery *delivered) {
  for (int i = 0; i < delivered->count; i++)
    if (parts_of(&delivered->arrivals[i]) & HAS_PUTS) write_puts_of(&delivered->arrivals[i]);
}
