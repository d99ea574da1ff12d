/* The same-host channel. Each ordered pair of neighbours has two envelopes a lane, which they use
 * in turn. An envelope holds the sender's vote, and either the table itself or the number of the
 * shared block that it lies in.
 *
 * No second barrier is needed: a member refills an envelope or a block only after the next
 * exchange, which its reader enters only when it has finished with them.
 *
 * These functions are inline because they are nearly all of an empty superstep. */
#ifndef MPI_BACKEND_CHANNEL_H
#define MPI_BACKEND_CHANNEL_H

#include "mpi_backend/staging.h"
#include "support/memory.h"

#include <string.h>

typedef struct {
  _Atomic uint32_t exchange; /* written last, with release order */
  uint16_t flags;
  uint16_t size; /* of the contents, or IN_BLOCK */
  uint64_t digest;
  char contents[];
} envelope;

enum { IN_BLOCK = UINT16_MAX, FIRST_LINE_BYTES = CACHE_LINE - sizeof(envelope) };

typedef struct {
  size_t number, size;
} block_reference;

static inline size_t envelope_capacity(const host *here) {
  return here->envelope_bytes - sizeof(envelope);
}

static inline envelope *envelope_at(const host *here, lane_name name, int sender, int receiver,
                                    unsigned turn) {
  size_t index = ((size_t)receiver * (size_t)here->count + (size_t)sender) * 2 + turn;
  return (envelope *)(here->envelopes[name] + index * here->envelope_bytes);
}

static inline envelope *envelope_for(const lane *route, int sender, int receiver) {
  return envelope_at(&route->members->here, route->name, sender, receiver, route->exchanges % 2);
}

/* The receiver polls the first line, so that is written last and in one go. */
static inline uint16_t fill_envelope(const lane *route, envelope *letter, const pairing *pair) {
  if (pair->size > envelope_capacity(&route->members->here)) {
    block_reference reference = {pair->sets[route->set]->number, pair->size};
    memcpy(letter->contents, &reference, sizeof reference);
    return IN_BLOCK;
  }
  for (size_t done = FIRST_LINE_BYTES; done < pair->size; done += CACHE_LINE)
    memcpy(letter->contents + done, pair->data + done, CACHE_LINE);
  memcpy(letter->contents, pair->data, FIRST_LINE_BYTES);
  return (uint16_t)pair->size;
}

static inline void send_envelopes(const lane *route, vote mine) {
  const host *here = &route->members->here;
  for (int step = 1, seat = here->seat; step < here->count; step++) {
    if (++seat == here->count) seat = 0;
    envelope *letter = envelope_for(route, here->seat, seat);
    const pairing *pair = &route->pairings[here->neighbours[seat].rank];
    letter->size = pair->size ? fill_envelope(route, letter, pair) : 0;
    letter->flags = mine.flags;
    letter->digest = mine.digest;
    atomic_store_explicit(&letter->exchange, (uint32_t)route->exchanges, memory_order_release);
  }
}

static inline void open_envelope(lane *route, int seat, envelope *letter) {
  team *members = route->members;
  char *data = letter->contents;
  size_t size = letter->size;
  if (size == IN_BLOCK) {
    block_reference reference;
    memcpy(&reference, letter->contents, sizeof reference);
    size = reference.size;
    data = view_block(members->memory, members->views, reference.number, TABLE_OFFSET + size) +
           TABLE_OFFSET;
  }
  if (size > FIRST_LINE_BYTES) {
    /* Readers look at a table's end first. */
    __builtin_prefetch(data + size - 1);
    for (size_t ahead = 0; ahead < smaller(size, 1024); ahead += CACHE_LINE)
      __builtin_prefetch(data + ahead);
  }
  add_arrival(route, members->here.neighbours[seat].rank, data, size);
}

static inline void receive_envelopes(lane *route, int first_seat, int end_seat, vote *all) {
  const team *members = route->members;
  uint32_t exchange = (uint32_t)route->exchanges;
  for (int seat = first_seat; seat < end_seat; seat++) {
    envelope *letter = envelope_for(route, seat, members->here.seat);
    for (patience waited = {0};
         atomic_load_explicit(&letter->exchange, memory_order_acquire) != exchange;)
      be_patient(&members->waiting, &waited);
    merge_vote(all, letter->digest, letter->flags);
    if (letter->size) open_envelope(route, seat, letter);
  }
}

#endif
