/* The end of a superstep. */
#include "bsp/sync.h"

#include "bsp/agreement.h"
#include "bsp/checks.h"
#include "bsp/gets.h"
#include "bsp/lines.h"
#include "bsp/observe.h"
#include "bsp/output.h"
#include "bsp/puts.h"
#include "bsp/queue.h"
#include "bsp/tables.h"
#include "support/fail.h"

/* `observed` is a constant, so the copy that a normal run uses has no trace of it. */
ALWAYS_INLINE void take_steps(exchange_function *exchange, bool observed) {
  context *ctx = &bspi_ctx;
  if (ctx->orders_output) flush_partial_line();

  /* 1. The calls have filled a table for each destination. */
  uint16_t flags = observed ? observe_departure() : 0;
  if (ctx->partner_count) flags |= bspi_post_tables();
  bool proposes = has_proposals();
  vote mine = {proposes ? bspi_propose() : BY_SYNC, flags};

  /* 2. All exchange their tables. This is the barrier. */
  const delivery *tables = exchange(ctx->main_lane, mine);
  if (tables->flags & DIGESTS_DIFFER) bspi_compare_proposals(BY_SYNC);
  if (observed) observe_arrival(tables);

  /* 3. Owners serve gets, before anything is written, and the replies return. */
  const char *own_reply = tables->count ? bspi_serve_gets(tables) : NULL;
  if (ctx->loan_count) bspi_lend_put_sources();
  const delivery *replies =
      tables->flags & SOMEONE_GETS ? bspi_exchange(ctx->side_lane, (vote){0}) : NULL;

  /* 4. Get results are written, then puts. */
  if (replies || own_reply) bspi_write_get_results(replies, own_reply);
  if (tables->count) bspi_write_puts(tables);
  if (ctx->has_loans) bspi_settle_loans(ctx->members);
  ctx->has_loans = false;
  if (observed) observe_writes(tables, replies, own_reply);

  /* 5. The next superstep begins, with the messages as its queue and the new registrations. */
  if (tables->count || ctx->inbox.delivered) bspi_open_queue(tables);
  if (ctx->partner_count) bspi_reset_tables();
  if (proposes) bspi_enact_proposals();
  ctx->superstep++;
  if (exchange == bspi_exchange) open_to_direct_gets(); /* a collective has yet to write */
  if (observed) observe_return();
}

static OUT_OF_LINE void take_observed_steps(exchange_function *exchange) {
  take_steps(exchange, true);
}

ALWAYS_INLINE void end_superstep(exchange_function *exchange) {
  if (UNLIKELY(bspi_ctx.observed))
    take_observed_steps(exchange);
  else
    take_steps(exchange, false);
}

void bsp_sync(void) {
  enter_section_call("bsp_sync", CALLER);
  end_superstep(bspi_exchange);
}

void bspi_end_superstep(exchange_function *exchange) { end_superstep(exchange); }

/* The warnings name the calls at fault, and not the one that ends the section. */
static void drop_unfinished_work(void) {
  call ending = bspi_call;
  if (bspi_ctx.partner_count) {
    bspi_call = bspi_ctx.first_transfer;
    bspi_warn("this and any later communication is not delivered, because no bsp_sync comes "
              "between it and the end of the section.");
  }
  bspi_drop_proposals();
  bspi_call = ending;
}

uint16_t bspi_end_last_superstep(uint16_t flags) {
  drop_unfinished_work();
  bspi_flush_output();
  flags |= observe_departure();
  const delivery *met = bspi_exchange(bspi_ctx.main_lane, (vote){BY_END, flags});
  if (met->flags & DIGESTS_DIFFER) bspi_compare_proposals(BY_END);
  observe_end(met);
  return met->flags;
}
