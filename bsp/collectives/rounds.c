/* Pieces follow whatever else a table holds, and are read from its end:
 *
 *   table so far | padding to 16 | the bytes, or a citation, or nothing | footer
 */
#include "bsp/collectives/rounds.h"

#include "bsp/agreement.h"
#include "bsp/checks.h"
#include "bsp/profile/profiler.h"
#include "bsp/queue.h"
#include "bsp/sync.h"
#include "support/fail.h"
#include "support/memory.h"

typedef struct {
  uint64_t nbytes, offset;
  uint64_t rest; /* the size of the table so far, under a top byte of ENDS_PIECE and the way */
} footer;
enum { WAY_SHIFT = 56 };

typedef struct {
  bulletin name;
  uint64_t position;
} citation;

/* The flags of a round's vote, beside those of the superstep. */
enum { SOMEONE_TRANSFERS = 1 << 13, SOMEONE_HAS_MORE = 1 << 14 };

enum {
  QUICK_ROUND_BYTES = 128 << 10,
  SLOW_ROUND_BYTES = 2 << 20,
  SMALLEST_PORTION = 8 << 10,
  ENVELOPE_BYTES = 576 /* for all neighbours together; more goes in a bulletin */
};

/* ---- The call's buffers ---- */

static bool overlaps(const void *one, size_t one_bytes, const void *other, size_t other_bytes) {
  return (uintptr_t)one < (uintptr_t)other + other_bytes &&
         (uintptr_t)other < (uintptr_t)one + one_bytes && one_bytes && other_bytes;
}

void bspi_copy_source(collective *op) {
  char *copy = scratch(&op->source_copy, op->source_bytes);
  if (copy == op->source || !op->source_bytes) return;
  memcpy(copy, op->source, op->source_bytes);
  for (offer *made = op->offers; made < op->offers + op->offer_count; made++)
    if (overlaps(made->bytes, made->nbytes, op->source, op->source_bytes))
      made->bytes = copy + (made->bytes - op->source);
  op->source = copy;
}

/* Whether the superstep's puts or gets could write to the source. */
static bool is_source_at_risk(const collective *op) {
  if (op->source_bytes <= 1024) return op->source_bytes; /* copying is quicker than asking */
  for (int i = 0; i < bspi_ctx.partner_count; i++)
    if (bspi_ctx.peers[bspi_ctx.partners[i]].wishes.base) return true;
  const registry *areas = &bspi_ctx.areas;
  for (slot_number slot = 1; slot < areas->slot_count; slot++)
    if (areas->entries[slot].live &&
        overlaps(areas->bases[slot], areas->entries[slot].size, op->source, op->source_bytes))
      return true;
  return false;
}

static OUT_OF_LINE collective *open_collective(void) {
  size_t nprocs = (size_t)bspi_ctx.nprocs;
  collective *op = bspi_allocate(1, sizeof *op);
  op->tables.arrivals = bspi_allocate(nprocs, sizeof(arrival));
  op->bounds = bspi_allocate(nprocs + 1, sizeof *op->bounds);
  op->hosts = bspi_find_layout(bspi_ctx.members);
  op->round_bytes =
      bspi_exchanges_are_quick(bspi_ctx.members) ? QUICK_ROUND_BYTES : SLOW_ROUND_BYTES;
  return bspi_ctx.collective = op;
}

void bspi_close_collective(collective *op) {
  if (!op) return;
  bspi_close_layout(&op->hosts);
  free(op->tables.arrivals);
  free(op->bounds);
  free(op->offers);
  free(op->pieces);
  free(op);
}

collective *bspi_begin_collective(terms agreed, const void *source, size_t source_bytes) {
  if ((unsigned)agreed.root >= (unsigned)bspi_ctx.nprocs)
    bspi_fail("root %d is out of range: the processes are numbered 0 to %d.", agreed.root,
              bspi_ctx.nprocs - 1);
  if (source_bytes) check_pointer("source", source);
  collective *op = bspi_ctx.collective ? bspi_ctx.collective : open_collective();
  op->agreed = agreed;
  op->source = source;
  op->source_bytes = source_bytes;
  op->has_ended_superstep = false;
  /* The queue lies in tables that their senders refill once this superstep has ended. */
  if (bspi_ctx.inbox.delivered && bspi_lies_in_queue(source)) bspi_copy_source(op);
  return op;
}

void bspi_check_destination(collective *op, const void *target, size_t nbytes,
                            const void *harmless) {
  if (!nbytes) return;
  check_pointer("destination", target);
  if (bspi_ctx.inbox.delivered && bspi_lies_in_queue(target))
    bspi_fail("the destination is a message from bsp_hpmove, which is gone when this call ends the "
              "superstep. Pass memory of your own.");
  if (target != harmless && overlaps(target, nbytes, op->source, op->source_bytes))
    bspi_copy_source(op);
}

/* ---- Sending ---- */

static conveyance choose_way(const collective *op, int pid, size_t nbytes) {
  if (pid == bspi_ctx.pid) return IN_PLACE;
  if (nbytes <= sizeof(citation)) return IN_TABLE;
  int host = op->hosts.host_of[pid];
  if (host == op->hosts.host_of[bspi_ctx.pid])
    return nbytes <= ENVELOPE_BYTES / (size_t)(count_on(&op->hosts, host) - 1) ? IN_TABLE
                                                                               : IN_BULLETIN;
  /* Unlike a put, a piece has a table to itself, so even a small loan costs no extra message. */
  bool lends = nbytes > NEVER_LOANED_BYTES && bspi_smallest_loan(bspi_ctx.members, pid) != SIZE_MAX;
  return lends ? BY_LOAN : IN_TABLE;
}

void bspi_offer(collective *op, int pid, const void *bytes, size_t nbytes, size_t offset) {
  if (!nbytes) return;
  if (op->offer_count == op->offer_capacity)
    op->offers = bspi_extend(op->offers, &op->offer_capacity, op->offer_count + 1, sizeof(offer));
  conveyance way = choose_way(op, pid, nbytes);
  op->has_bulletin |= way == IN_BULLETIN;
  op->offers[op->offer_count++] = (offer){bytes, nbytes, offset, nbytes, pid, way};
}

/* Whether `made` needs room in the bulletin, after `*last` got some. */
static bool is_news(const offer *made, const offer **last) {
  if (made->way != IN_BULLETIN) return false;
  if (*last && (*last)->bytes == made->bytes && (*last)->nbytes == made->nbytes) return false;
  *last = made;
  return true;
}

/* Returns whether anything is left for later rounds. */
static bool divide_offers(collective *op) {
  const offer *last = NULL;
  size_t shares = 0;
  for (size_t i = 0; op->has_bulletin && i < op->offer_count; i++)
    shares += is_news(&op->offers[i], &last);
  size_t most = shares <= 1 ? op->round_bytes : larger(op->round_bytes / shares, SMALLEST_PORTION);
  bool has_more = false;
  for (offer *made = op->offers; made < op->offers + op->offer_count; made++) {
    if (made->way == IN_BULLETIN) made->portion = smaller(made->nbytes, round_up(most, CACHE_LINE));
    if (made->way == IN_TABLE) made->portion = smaller(made->nbytes, SLOW_ROUND_BYTES);
    has_more |= made->portion < made->nbytes;
  }
  return has_more;
}

ALWAYS_INLINE void append(lane *route, const offer *made, const void *contents, size_t nbytes) {
  size_t kept = bspi_posted(route, made->pid), start = round_up(kept, 16);
  size_t size = start + round_up(nbytes, 8) + sizeof(footer);
  char *table = bspi_table(route, made->pid, kept, size).base;
  copy_bytes(table + start, contents, nbytes);
  footer last = {made->portion, made->offset,
                 kept | (uint64_t)(ENDS_PIECE | made->way) << WAY_SHIFT};
  memcpy(table + size - sizeof last, &last, sizeof last);
  bspi_post(route, made->pid, size);
}

static OUT_OF_LINE void write_bulletin(const collective *op, lane *route) {
  const offer *end = op->offers + op->offer_count, *last = NULL;
  size_t size = 0;
  for (const offer *made = op->offers; made < end; made++)
    if (is_news(made, &last)) size += round_up(made->portion, CACHE_LINE);
  citation cited;
  char *page = bspi_write_bulletin(bspi_ctx.members, size, &cited.name);
  last = NULL;
  size = 0;
  for (const offer *made = op->offers; made < end; made++) {
    if (is_news(made, &last)) {
      cited.position = size;
      copy_into_table(page + size, made->bytes, made->portion);
      size += round_up(made->portion, CACHE_LINE);
    }
    if (made->way == IN_BULLETIN) append(route, made, &cited, sizeof cited);
  }
}

static void post_offers(const collective *op, lane *route) {
  if (op->has_bulletin) write_bulletin(op, route);
  for (const offer *made = op->offers; made < op->offers + op->offer_count; made++)
    if (made->way == IN_TABLE || made->way == BY_LOAN)
      append(route, made, made->bytes, made->way == IN_TABLE ? made->portion : 0);
}

/* Lends from last to first, as the receiver finds its pieces. */
static OUT_OF_LINE void lend_offers(const collective *op) {
  for (size_t i = op->offer_count; i-- > 0;)
    if (op->offers[i].way == BY_LOAN)
      bspi_lend(bspi_ctx.members, op->offers[i].pid, op->offers[i].bytes, op->offers[i].nbytes);
}

static void drop_what_has_gone(collective *op) {
  size_t kept = 0;
  op->has_bulletin = false;
  for (size_t i = 0; op->has_more && i < op->offer_count; i++) {
    offer left = op->offers[i];
    if (left.portion == left.nbytes) continue;
    left.bytes += left.portion;
    left.offset += left.portion;
    left.nbytes -= left.portion;
    op->has_bulletin |= left.way == IN_BULLETIN;
    op->offers[kept++] = left;
  }
  op->offer_count = kept;
}

/* ---- Receiving ---- */

ALWAYS_INLINE void add_piece(collective *op, piece found) {
  if (op->piece_count == op->piece_capacity)
    op->pieces = bspi_extend(op->pieces, &op->piece_capacity, op->piece_count + 1, sizeof found);
  op->pieces[op->piece_count++] = found;
}

ALWAYS_INLINE void peel_table(collective *op, arrival table) {
  while (table.size && (unsigned char)table.data[table.size - 1] & ENDS_PIECE) {
    footer last;
    memcpy(&last, table.data + table.size - sizeof last, sizeof last);
    conveyance way = (conveyance)(last.rest >> WAY_SHIFT ^ ENDS_PIECE);
    table.size = last.rest & ((UINT64_C(1) << WAY_SHIFT) - 1);
    const char *bytes = table.data + round_up(table.size, 16);
    if (way == IN_BULLETIN) {
      citation cited;
      memcpy(&cited, bytes, sizeof cited);
      bytes = bspi_read_bulletin(bspi_ctx.members, table.source, cited.name) + cited.position;
    } else if (way == BY_LOAN) {
      bytes = NULL;
      op->has_loans = true;
    }
    add_piece(op, (piece){bytes, last.nbytes, last.offset, table.source});
  }
  if (table.size) op->tables.arrivals[op->tables.count++] = table;
}

static void find_pieces(collective *op, const delivery *delivered) {
  const arrival *table = delivered->arrivals, *end = table + delivered->count;
  op->piece_count = 0;
  op->has_more = delivered->flags & SOMEONE_HAS_MORE;
  for (; table < end && table->source < bspi_ctx.pid; table++) peel_table(op, *table);
  for (const offer *made = op->offers; made < op->offers + op->offer_count; made++) {
    if (made->way == IN_PLACE)
      add_piece(op, (piece){made->bytes, made->nbytes, made->offset, bspi_ctx.pid});
    op->has_loans |= made->way == BY_LOAN;
  }
  for (; table < end; table++) peel_table(op, *table);
}

/* ---- Rounds ---- */

static const delivery *exchange_with_tables(lane *route, vote mine) {
  collective *op = bspi_ctx.collective;
  uint64_t ending = digest_of(op->agreed);
  post_offers(op, route);
  mine.digest += ending;
  if (bspi_ctx.partner_count) mine.flags |= SOMEONE_TRANSFERS;
  if (op->has_more) mine.flags |= SOMEONE_HAS_MORE;
  const delivery *delivered = bspi_exchange(route, mine);
  if (delivered->flags & DIGESTS_DIFFER) bspi_compare_proposals(ending);
  if (delivered->flags & SOMEONE_TRANSFERS && is_source_at_risk(op)) bspi_copy_source(op);
  op->tables.count = 0;
  op->tables.flags = delivered->flags & (uint16_t)~DIGESTS_DIFFER;
  find_pieces(op, delivered);
  return &op->tables;
}

static OUT_OF_LINE void profile_round(const collective *op) {
  for (const offer *made = op->offers; made < op->offers + op->offer_count; made++)
    bspi_profile_piece(bspi_ctx.pid, made->pid, made->portion);
  for (const piece *found = op->pieces; found < op->pieces + op->piece_count; found++)
    bspi_profile_piece(found->source, bspi_ctx.pid, found->nbytes);
}

static void run_round(collective *op, bool has_more) {
  if (op->has_ended_superstep) {
    post_offers(op, bspi_ctx.side_lane);
    find_pieces(op, bspi_exchange(bspi_ctx.side_lane, (vote){0, has_more ? SOMEONE_HAS_MORE : 0}));
  } else {
    op->has_more = has_more;
    bspi_end_superstep(exchange_with_tables);
    op->has_ended_superstep = true;
  }
  if (op->has_loans) lend_offers(op);
  if (UNLIKELY(bspi_ctx.profiler)) profile_round(op);
  drop_what_has_gone(op);
}

static void settle_loans(collective *op) {
  if (op->has_loans) bspi_settle_loans(bspi_ctx.members);
  op->has_loans = false;
}

static OUT_OF_LINE void borrow_pieces(collective *op) {
  piece *end = op->pieces + op->piece_count;
  size_t total = 0;
  for (piece *found = op->pieces; found < end; found++)
    if (!found->bytes) total += round_up(found->nbytes, CACHE_LINE);
  char *room = total ? scratch(&op->borrowed, total) : NULL;
  for (piece *found = op->pieces; found < end; found++) {
    if (found->bytes) continue;
    bspi_borrow(bspi_ctx.members, found->source, NULL, room, found->nbytes);
    found->bytes = room;
    room += round_up(found->nbytes, CACHE_LINE);
  }
  settle_loans(op);
}

void bspi_collect(collective *op) {
  run_round(op, false);
  if (op->has_loans) borrow_pieces(op);
}

void bspi_start_delivery(collective *op) { run_round(op, divide_offers(op)); }

static void write_pieces(const collective *op, char *target, const size_t *ends) {
  for (const piece *found = op->pieces; found < op->pieces + op->piece_count; found++) {
    char *place = target + (found->offset + (ends ? ends[found->source] : 0));
    if (!found->bytes)
      bspi_borrow(bspi_ctx.members, found->source, NULL, place, found->nbytes);
    else if (place != found->bytes)
      copy_bytes(place, found->bytes, found->nbytes);
  }
}

void bspi_finish_delivery(collective *op, char *target, const size_t *ends) {
  write_pieces(op, target, ends);
  while (op->has_more) {
    bspi_start_delivery(op);
    write_pieces(op, target, ends);
  }
  settle_loans(op);
}

void bspi_end_collective(void) {
  open_to_direct_gets();
  if (UNLIKELY(bspi_ctx.profiler)) bspi_profile_prolong();
}
