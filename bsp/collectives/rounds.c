/* Pieces follow whatever else a table holds, and are read from its end:
 *
 *   table so far | padding to 16 | the bytes, or a citation, or nothing | footer
 */
#include "bsp/collectives/rounds.h"

#include "bsp/agreement.h"
#include "bsp/profile/profiler.h"
#include "bsp/sync.h"
#include "support/memory.h"

typedef struct __attribute__((may_alias)) {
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

enum { SMALLEST_PORTION = 8 << 10 };

/* ---- Sending ---- */

static conveyance choose_way(const collective *op, int pid, size_t nbytes) {
  if (pid == bspi_ctx.pid) return IN_PLACE;
  if (nbytes <= sizeof(citation)) return IN_TABLE;
  if (op->hosts.host_of[pid] == op->hosts.host_of[bspi_ctx.pid])
    return nbytes <= op->envelope_share ? IN_TABLE : IN_BULLETIN;
  return nbytes >= bspi_smallest_lone_loan(bspi_ctx.members, pid) ? BY_LOAN : IN_TABLE;
}

void bspi_offer(collective *op, int pid, const void *bytes, size_t nbytes, size_t offset) {
  if (!nbytes) return;
  if (op->offer_count == op->offer_capacity)
    op->offers = bspi_extend(op->offers, &op->offer_capacity, op->offer_count + 1, sizeof(offer));
  conveyance way = choose_way(op, pid, nbytes);
  op->has_bulletin |= way == IN_BULLETIN;
  op->has_loans |= way == BY_LOAN;
  op->has_large |= nbytes > SMALLEST_PORTION;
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

/* Returns the end. */
ALWAYS_INLINE size_t write_piece(char *table, size_t kept, offer made, const void *contents,
                                 size_t nbytes) {
  size_t start = round_up(kept, 16), end = start + round_up(nbytes, 8);
  copy_bytes(table + start, contents, nbytes);
  *(footer *)(table + end) =
      (footer){made.portion, made.offset, kept | (uint64_t)(ENDS_PIECE | made.way) << WAY_SHIFT};
  return end + sizeof(footer);
}

static OUT_OF_LINE void append_slowly(lane *route, const offer *made, const void *contents,
                                      size_t nbytes) {
  size_t kept = bspi_posted(route, made->pid);
  size_t needed = round_up(kept, 16) + round_up(nbytes, 8) + sizeof(footer);
  char *table = bspi_table(route, made->pid, kept, needed).base;
  bspi_post(route, made->pid, write_piece(table, kept, *made, contents, nbytes));
}

ALWAYS_INLINE void append(lane *route, const offer *made, const void *contents, size_t nbytes) {
  char *table = bspi_post_quickly(route, made->pid, round_up(nbytes, 8) + sizeof(footer));
  if (LIKELY(table))
    write_piece(table, 0, *made, contents, nbytes);
  else
    append_slowly(route, made, contents, nbytes);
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

/* Lends from last to first, as the receiver finds its pieces. */
static OUT_OF_LINE void lend_offers(const collective *op) {
  for (size_t i = op->offer_count; i-- > 0;)
    if (op->offers[i].way == BY_LOAN)
      bspi_lend(bspi_ctx.members, op->offers[i].pid, op->offers[i].bytes, op->offers[i].nbytes);
}

ALWAYS_INLINE void post_offers(const collective *op, lane *route) {
  if (op->has_loans) lend_offers(op);
  if (op->has_bulletin) write_bulletin(op, route);
  for (const offer *made = op->offers; made < op->offers + op->offer_count; made++)
    if (made->way == IN_TABLE || made->way == BY_LOAN)
      append(route, made, made->bytes, made->way == IN_TABLE ? made->portion : 0);
}

static void drop_what_has_gone(collective *op) {
  size_t kept = 0;
  op->has_bulletin = false;
  op->has_large = op->has_more;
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
      bytes = bspi_read_bulletin(bspi_ctx.members, cited.name) + cited.position;
    } else if (way == BY_LOAN) {
      bytes = NULL;
      op->has_loans = true;
    }
    add_piece(op, (piece){bytes, last.nbytes, last.offset, table.source});
  }
  if (table.size) op->tables.arrivals[op->tables.count++] = table;
}

ALWAYS_INLINE void find_pieces(collective *op, const delivery *delivered) {
  const arrival *table = delivered->arrivals, *end = table + delivered->count;
  op->piece_count = 0;
  op->has_more = delivered->flags & SOMEONE_HAS_MORE;
  for (; table < end && table->source < bspi_ctx.pid; table++) peel_table(op, *table);
  for (const offer *made = op->offers; made < op->offers + op->offer_count; made++)
    if (made->way == IN_PLACE)
      add_piece(op, (piece){made->bytes, made->nbytes, made->offset, bspi_ctx.pid});
  for (; table < end; table++) peel_table(op, *table);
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

/* ---- Rounds ---- */

/* Returns the superstep's own tables. */
ALWAYS_INLINE const delivery *take_pieces_off(collective *op, const delivery *delivered) {
  if (delivered->flags & DIGESTS_DIFFER) bspi_compare_proposals(op->digest);
  if (delivered->flags & SOMEONE_TRANSFERS && bspi_is_source_at_risk(op)) bspi_copy_source(op);
  op->tables.count = 0;
  op->tables.flags = delivered->flags & (uint16_t)~DIGESTS_DIFFER;
  find_pieces(op, delivered);
  /* The superstep's transfers may write to what we have lent, and may make loans of their own. */
  if (delivered->flags & SOMEONE_TRANSFERS && op->has_loans) borrow_pieces(op);
  return &op->tables;
}

static const delivery *exchange_with_tables(lane *route, vote mine) {
  collective *op = bspi_ctx.collective;
  post_offers(op, route);
  mine.digest += op->digest;
  if (bspi_ctx.partner_count) mine.flags |= SOMEONE_TRANSFERS;
  if (op->has_more) mine.flags |= SOMEONE_HAS_MORE;
  return take_pieces_off(op, bspi_exchange(route, mine));
}

static OUT_OF_LINE void profile_round(const collective *op) {
  for (const offer *made = op->offers; made < op->offers + op->offer_count; made++)
    bspi_profile_piece(bspi_ctx.pid, made->pid, made->portion);
  for (const piece *found = op->pieces; found < op->pieces + op->piece_count; found++)
    bspi_profile_piece(found->source, bspi_ctx.pid, found->nbytes);
}

static OUT_OF_LINE void exchange_aside(collective *op) {
  post_offers(op, op->aside);
  find_pieces(op, bspi_exchange(op->aside, (vote){0, op->has_more ? SOMEONE_HAS_MORE : 0}));
}

ALWAYS_INLINE void run_round(collective *op, bool has_more) {
  op->has_more = has_more;
  if (op->has_ended_superstep)
    exchange_aside(op);
  else
    bspi_end_superstep(exchange_with_tables);
  op->has_ended_superstep = true;
  if (UNLIKELY(bspi_ctx.profiler)) profile_round(op);
  drop_what_has_gone(op);
}

void bspi_collect(collective *op) {
  run_round(op, false);
  if (op->has_loans) borrow_pieces(op);
}

static OUT_OF_LINE void append_word_slowly(const collective *op, lane *route, int pid) {
  offer made = {.portion = op->source_bytes, .pid = pid, .way = IN_TABLE};
  append_slowly(route, &made, &op->word, sizeof op->word);
}

static OUT_OF_LINE const delivery *take_words_off(collective *op, const delivery *delivered) {
  op->source = (const char *)&op->word;
  bspi_offer(op, bspi_ctx.pid, op->source, op->source_bytes, 0);
  delivered = take_pieces_off(op, delivered);
  op->offer_count = 0;
  op->words = NULL;
  return delivered;
}

/* The tables are as bspi_offer would have them, so the others need not take this path too. */
const delivery *bspi_exchange_words(lane *route, vote mine) {
  static const delivery no_tables;
  collective *op = bspi_ctx.collective;
  for (int pid = 0, own = bspi_ctx.pid, nprocs = bspi_ctx.nprocs; pid < nprocs; pid++) {
    if (pid == own) continue;
    char *table = bspi_post_quickly(route, pid, sizeof op->word + sizeof(footer));
    if (LIKELY(table))
      write_piece(table, 0, (offer){.portion = op->source_bytes, .way = IN_TABLE}, &op->word,
                  sizeof op->word);
    else
      append_word_slowly(op, route, pid);
  }
  mine.digest += op->digest;
  const delivery *delivered = bspi_exchange(route, mine);
  if (UNLIKELY(delivered->flags)) return take_words_off(op, delivered);
  op->words = delivered->arrivals;
  return &no_tables;
}

void bspi_start_delivery(collective *op) { run_round(op, op->has_large && divide_offers(op)); }

ALWAYS_INLINE void write_pieces(const collective *op, char *target, const size_t *ends) {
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

void bspi_deliver_on_host(collective *op, char *target) {
  op->aside = bspi_lane(bspi_ctx.members, HOST_LANE);
  deliver(op, target);
  op->aside = bspi_ctx.side_lane;
}
