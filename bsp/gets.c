/* A get, from the call to the write of its result. */
#include "bsp/gets.h"

#include "bsp/checks.h"
#include "bsp/observe.h"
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
  observe_transfer(unbuffered ? BY_HPGET : BY_GET, pid, dst, nbytes);
  peer *owner = reserve_wish(pid);
  count_call(&owner->gets, nbytes);
  if (unbuffered && may_lend() && nbytes >= bspi_smallest_loan(bspi_ctx.members, pid))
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
  if (UNLIKELY((unsigned)pid >= bspi_ctx.fast_nprocs)) return false;
  short_place place = locate(pid, area, offset, nbytes, dst);
  if (!place) return false;
  peer *owner = &bspi_ctx.peers[(unsigned)pid];
  if (UNLIKELY(!has_room(&owner->wishes, sizeof(wish)))) return false;
  append_short(owner, place, dst, nbytes);
  count_call(&owner->gets, nbytes);
  return true;
}

FAST_ENTRY void bsp_get(bsp_pid_t pid, const void *area, size_t offset, void *dst, size_t nbytes) {
  if (nbytes - 1 >= MAX_SHORT_SIZE || !get_quickly(pid, area, offset, dst, nbytes))
    get_slowly(pid, area, offset, dst, nbytes, CALLER);
}

FAST_ENTRY void bsp_hpget(bsp_pid_t pid, const void *area, size_t offset, void *dst,
                          size_t nbytes) {
  if (nbytes - 1 >= NEVER_LOANED_BYTES || !get_quickly(pid, area, offset, dst, nbytes))
    hpget_slowly(pid, area, offset, dst, nbytes, CALLER);
}

uint64_t bspi_write_requests(const writer *wishes, char *requests) {
  char *cursor = requests;
  for (const char *next = wishes->base, *end = wishes->cursor; next < end;) {
    const record *head = (const record *)next;
    if (LIKELY(head->kind < SHORT_SLOTS)) {
      memcpy(cursor, head, sizeof(record));
      cursor += sizeof(record);
      next += sizeof(wish);
    } else {
      memcpy(cursor, head, sizeof(wide_record));
      cursor += sizeof(wide_record);
      next += sizeof(wide_wish);
    }
  }
  return (uint64_t)(cursor - requests);
}

/* Appends `nbytes` to a reply that has no room for them. */
static OUT_OF_LINE writer extend_reply(writer reply, int asker, const void *source, size_t nbytes) {
  size_t kept = bytes_written(&reply);
  move_writer(&reply, bspi_table(bspi_ctx.side_lane, asker, kept, kept + nbytes));
  copy_into_table(reply.cursor, source, nbytes);
  reply.cursor += nbytes;
  return reply;
}

ALWAYS_INLINE void add_to_reply(writer *reply, int asker, const void *source, size_t nbytes) {
  if (UNLIKELY(!has_room(reply, nbytes))) {
    *reply = extend_reply(*reply, asker, source, nbytes);
    return;
  }
  if (!reply->cursor) __builtin_unreachable(); /* a request is for at least one byte */
  copy_bytes(reply->cursor, source, nbytes);
  reply->cursor += nbytes;
}

static OUT_OF_LINE writer serve_wide(writer reply, int asker, const wide_record *request) {
  const char *source = bspi_ctx.areas.bases[request->head.offset] + request->offset;
  if (request->head.kind == WIDE_TRANSFER) return extend_reply(reply, asker, source, request->size);
  bspi_lend(bspi_ctx.members, asker, source, request->size);
  bspi_ctx.has_loans = true;
  add_to_reply(&reply, asker, &source, sizeof source);
  return reply;
}

static writer serve(const arrival *table) {
  table_parts found = take_apart(table);
  char *const *bases = bspi_ctx.areas.bases;
  writer reply = {0};
  for (const char *next = found.requests, *end = next + found.request_bytes; next < end;) {
    const record *head = (const record *)next;
    prefetch_to_read(next);
    if (LIKELY(head->kind < SHORT_SLOTS)) {
      add_to_reply(&reply, table->source, bases[head->kind] + head->offset, head->size);
      next += sizeof(record);
    } else {
      reply = serve_wide(reply, table->source, (const wide_record *)head);
      next += sizeof(wide_record);
    }
  }
  return reply;
}

const char *bspi_serve_gets(const delivery *delivered) {
  const char *own_reply = NULL;
  for (int i = 0; i < delivered->count; i++) {
    const arrival *table = &delivered->arrivals[i];
    if (!(parts_of(table) & HAS_GETS)) continue;
    writer reply = serve(table);
    if (table->source == bspi_ctx.pid) /* which needs no exchange */
      own_reply = reply.base;
    else
      bspi_post(bspi_ctx.side_lane, table->source, bytes_written(&reply));
  }
  return own_reply;
}

static size_t reply_bytes_for(const wide_record *request) {
  return request->head.kind == LOANED_TRANSFER ? sizeof(void *) : request->size;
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
