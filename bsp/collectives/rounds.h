/* A collective is a series of rounds. In each, processes offer bytes to others, all exchange, and
 * each finds the pieces that were offered to it. The first round rides behind the superstep's
 * tables and ends that superstep. Later ones use the side lane, and so leave the new queue alone.
 */
#ifndef BSP_COLLECTIVES_ROUNDS_H
#define BSP_COLLECTIVES_ROUNDS_H

#include "bsp/collectives/state.h"

/* No process sends to more others than this where a tree can do instead. */
enum { MAX_FAN = 32 };
/* Up to this size a part is sent straight to every process, even to several on one host. */
enum { TINY_BYTES = 128 };

/* `offset` says where the bytes belong in the receiver's target. Offering nothing does nothing. The
 * same bytes, offered to neighbours one after another, are written once. */
void bspi_offer(collective *op, int pid, const void *bytes, size_t nbytes, size_t offset);

/* One round, after which every offer is a whole piece that can be read. */
void bspi_collect(collective *op);

/* The fast path of an allreduce, for a process with nothing else to send. As the superstep's
 * exchange, it offers op->word to all. If nobody sent more, op->words then lists the others'
 * tables, each of which starts with its word. If that is NULL, the words are pieces. */
const delivery *bspi_exchange_words(lane *route, vote mine);

/* Large offers move in portions, which stay in the cache and are read while the next are written.
 * bspi_start_delivery is the first round. bspi_finish_delivery writes its pieces, and runs the
 * rest. With `ends`, the offsets of a source's pieces count from ends[source]. */
void bspi_start_delivery(collective *op);
void bspi_finish_delivery(collective *op, char *target, const size_t *ends);

static inline void deliver(collective *op, char *target) {
  bspi_start_delivery(op);
  bspi_finish_delivery(op, target, NULL);
}

/* The same without the network, for a later phase in which all offer only to their neighbours. */
void bspi_deliver_on_host(collective *op, char *target);

/* The branching of a tree whose edges each carry `nbytes`. */
static inline int fan_for(size_t nbytes) {
  size_t fan = (32 << 10) / (nbytes + 1);
  return fan < 2 ? 2 : fan > MAX_FAN ? MAX_FAN : (int)fan;
}

#endif
