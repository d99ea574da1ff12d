/* A get, from the call to the write of its result. */
#include "bsp/gets.h"

#include "bsp/checks.h"
#include "bsp/tables.h"

typedef struct {
  record request;
  char *target;
} wish;

typedef struct {
  wide_record request;
  char *target;
} wide_wish;

/* A get that continues the previous one at both ends extends its wish. */
ALWAYS_INLINE void append_short(peer *owner, short_place place, char *dst, size_t nbytes) {
  wish *next = (wish *)owner->wishes.cursor;
  if (place == owner->wish_end && next[-1].target + next[-1].request.size == dst &&
      next[-1].request.size + nbytes <= MAX_SHORT_SIZE) {
    next[-1].request.size += (uint16_t)nbytes;
  } else {
    write_record(&next->request, place, nbytes);
    next->target = dst;
    owner->wishes.cursor = (char *)(next + 1);
  }
  owner->wish_end = place + nbytes;
}

static peer *reserve_wish(int pid) {
  peer *owner = partner(pid);
  if (has_room(&owner->wishes, sizeof(wide_wish))) return owner;
  size_t kept = bytes_written(&owner->wishes);
  move_writer(&owner->wishes,
              bspi_scratch(bspi_ctx.members, &owner->wish_memory, kept, kept + sizeof(wide_wish)));
  return owner;
}

static void append_wide(peer *owner, wide_wish added) {
  memcpy(owner->wishes.cursor, &added, sizeof added);
  owner->wishes.cursor += sizeof added;
  owner->wish_end = 0;
}

ALWAYS_INLINE void get_in_general(int pid, const void *area, size_t offset, void *dst,
                                  size_t nbytes, bool unbuffered, call_site site) {
  enter_section_call(unbuffered ? "bsp_hpget" : "bsp_get", site);
  slot_number slot = check_transfer(pid, area, offset, nbytes, "destination", dst);
  if (!slot) return;
  peer *owner = reserve_wish(pid);
  if (unbuffered && nbytes >= bspi_smallest_loan(bspi_ctx.members, pid))
    append_wide(owner, (wide_wish){{{slot, LOANED_TRANSFER, 0}, nbytes, offset}, dst});
  else if (is_short(slot, offset, nbytes))
    append_short(owner, place_of(slot, offset), dst, nbytes);
  else
    append_wide(owner, (wide_wish){{{slot, WIDE_TRANSFER, 0}, nbytes, offset}, dst});
}

static OUT_OF_LINE void get_slowly(int pid, const void *area, size_t offset, void *dst,
                                   size_t nbytes, call_site site) {
  get_in_general(pid, area, offset, dst, nbytes, false, site);
}

static OUT_OF_LINE void hpget_slowly(int pid, const void *area, size_t offset, void *dst,
                                     size_t nbytes, call_site site) {
  get_in_general(pid, area, offset, dst, nbytes, true, site);
}

/* The fast path. False if the get is wrong, rare, or needs the list to grow. */
ALWAYS_INLINE bool get_quickly(int pid, const void *area, size_t offset, void *dst, size_t nbytes) {
  short_place place = locate(pid, area, offset, nbytes, dst);
  if (!place) return false;
  peer *owner = &bspi_ctx.peers[(unsigned)pid];
  if (UNLIKELY(!has_room(&owner->wishes, sizeof(wish)))) return false;
  append_short(owner, place, dst, nbytes);
  return true;
}

void bsp_get(bsp_pid_t pid, const void *area, size_t offset, void *dst, size_t nbytes) {
  if (nbytes - 1 >= MAX_SHORT_SIZE || !get_quickly(pid, area, offset, dst, nbytes))
    get_slowly(pid, area, offset, dst, nbytes, CALLER);
}

void bsp_hpget(bsp_pid_t pid, const void *area, size_t offset, void *dst, size_t nbytes) {
  if (nbytes - 1 >= NEVER_LOANED_BYTES || !get_quickly(pid, area, offset, dst, nbytes))
    hpget_slowly(pid, area, offset, dst, nbytes, CALLER);
}

static size_t reply_bytes_for(const wide_record *request) {
  return request->head.kind == LOANED_TRANSFER ? sizeof(void *) : request->size;
}

get_totals bspi_write_requests(const writer *wishes, char *requests) {
  char *cursor = requests;
  size_t reply_bytes = 0;
  for (const char *next = wishes->base, *end = wishes->cursor; next < end;) {
    const record *head = (const record *)next;
    prefetch_to_write(cursor);
    if (LIKELY(head->kind < SHORT_SLOTS)) {
      memcpy(cursor, head, sizeof(record));
      reply_bytes += head->size;
      cursor += sizeof(record);
      next += sizeof(wish);
    } else {
      memcpy(cursor, head, sizeof(wide_record));
      reply_bytes += reply_bytes_for((const wide_record *)head);
      cursor += sizeof(wide_record);
      next += sizeof(wide_wish);
    }
  }
  return (get_totals){(uint64_t)(cursor - requests), reply_bytes};
}

static OUT_OF_LINE void serve_wide(const wide_record *request, int asker, char *reply) {
  const char *source = bspi_ctx.areas.bases[request->head.offset] + request->offset;
  if (request->head.kind == WIDE_TRANSFER) {
    memcpy(reply, source, request->size);
    return;
  }
  memcpy(reply, &source, sizeof source);
  bspi_lend(bspi_ctx.members, asker, source, request->size);
  bspi_ctx.has_loans = true;
}

static void serve(const char *requests, const char *end, int asker, char *reply) {
  char *const *bases = bspi_ctx.areas.bases;
  while (requests < end) {
    const record *head = (const record *)requests;
    prefetch_to_read(requests);
    prefetch_to_write(reply);
    if (LIKELY(head->kind < SHORT_SLOTS)) {
      size_t size = head->size;
      copy_bytes(reply, bases[head->kind] + head->offset, size);
      reply += size;
      requests += sizeof(record);
    } else {
      serve_wide((const wide_record *)head, asker, reply);
      reply += reply_bytes_for((const wide_record *)head);
      requests += sizeof(wide_record);
    }
  }
}

const char *bspi_serve_gets(const delivery *delivered) {
  char *own_reply = NULL;
  for (int i = 0; i < delivered->count; i++) {
    const arrival *table = &delivered->arrivals[i];
    if (!(parts_of(table) & HAS_GETS)) continue;
    table_parts found = take_apart(table);
    size_t size = found.gets.reply_bytes;
    char *reply;
    if (table->source == bspi_ctx.pid) {
      reply = own_reply = bspi_scratch(bspi_ctx.members, &bspi_ctx.own_replies, 0, size).base;
    } else {
      reply = bspi_table(bspi_ctx.side_lane, table->source, 0, size).base;
      bspi_post(bspi_ctx.side_lane, table->source, size);
    }
    serve(found.requests, found.requests + found.gets.request_bytes, table->source, reply);
  }
  return own_reply;
}

static OUT_OF_LINE void write_wide_result(const wide_wish *wished, int owner, const char *reply) {
  if (wished->request.head.kind == LOANED_TRANSFER)
    borrow(owner, reply, wished->target, wished->request.size);
  else
    memcpy(wished->target, reply, wished->request.size);
}

static void write_results(int owner, const char *reply) {
  const writer *wishes = &bspi_ctx.peers[owner].wishes;
  for (const char *next = wishes->base, *end = wishes->cursor; next < end;) {
    const wish *wished = (const wish *)next;
    prefetch_to_read(reply);
    if (LIKELY(wished->request.kind < SHORT_SLOTS)) {
      size_t size = wished->request.size;
      copy_bytes(wished->target, reply, size);
      reply += size;
      next += sizeof(wish);
    } else {
      write_wide_result((const wide_wish *)next, owner, reply);
      reply += reply_bytes_for((const wide_record *)next);
      next += sizeof(wide_wish);
    }
  }
}

void bspi_write_get_results(const delivery *replies, const char *own_reply) {
  int count = replies ? replies->count : 0, i = 0;
  for (; i < count && replies->arrivals[i].source < bspi_ctx.pid; i++)
    write_results(replies->arrivals[i].source, replies->arrivals[i].data);
  if (own_reply) write_results(bspi_ctx.pid, own_reply);
  for (; i < count; i++) write_results(replies->arrivals[i].source, replies->arrivals[i].data);
}
