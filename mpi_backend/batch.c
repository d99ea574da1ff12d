/* Every member starts its transfers by ascending distance. So the windows cannot deadlock: the
 * first unfinished chunk in that order is in the window at both of its ends. It also spreads a
 * total exchange evenly over the receivers. */
#include "mpi_backend/batch.h"

#include "mpi_backend/ranks.h"
#include "support/memory.h"
#include "support/settings.h"

#include <stdlib.h>

void bspi_open_batch(batch *transfers, const team *members, int tag) {
  *transfers = (batch){.members = members, .tag = tag};
  for (int slot = 0; slot < 2 * BATCH_WINDOW; slot++) transfers->requests[slot] = MPI_REQUEST_NULL;
}

void bspi_close_batch(batch *transfers) {
  free(transfers->sends.list);
  free(transfers->receives.list);
}

/* A few eager messages are quicker than one that must ask first. */
static size_t chunk_for(const team *members, size_t size) {
  enum { MOST_EAGER_CHUNKS = 4 };
  size_t eager = members->messages.eager;
  return smaller(size <= MOST_EAGER_CHUNKS * eager ? eager : size, (size_t)bspi_settings.chunk);
}

static void add(const team *members, transfer_queue *queue, transfer added) {
  added.chunk = chunk_for(members, added.size);
  added.is_cut = added.chunk < added.size && added.chunk <= members->messages.eager;
  queue->list = bspi_extend(queue->list, &queue->capacity, queue->count + 1, sizeof added);
  added.serial = queue->count;
  queue->list[queue->count++] = added;
}

static int distance(const team *members, int sender, int receiver) {
  return receiver - sender + (receiver < sender ? members->size : 0);
}

void bspi_add_send(batch *transfers, int receiver, const void *bytes, size_t size) {
  const team *members = transfers->members;
  add(members, &transfers->sends,
      (transfer){(char *)bytes, size, receiver,
                 .distance = distance(members, members->rank, receiver)});
}

void bspi_add_receive(batch *transfers, int sender, void *bytes, size_t size) {
  const team *members = transfers->members;
  add(members, &transfers->receives,
      (transfer){bytes, size, sender, .distance = distance(members, sender, members->rank)});
}

static int by_distance(const void *first, const void *second) {
  const transfer *left = first, *right = second;
  if (left->distance != right->distance) return left->distance - right->distance;
  return (left->serial > right->serial) - (left->serial < right->serial);
}

/* Puts the next chunk of the slot's direction in flight. False if there is none. */
static bool fill_slot(batch *transfers, int slot) {
  bool sends = slot < BATCH_WINDOW;
  transfer_queue *queue = sends ? &transfers->sends : &transfers->receives;
  if (queue->started == queue->count) return false;
  transfer *next = &queue->list[queue->started];
  size_t chunk = smaller(next->size, next->chunk);
  /* An eager send leaves the window at once. Many of those would pile up at their receivers. */
  bool holds_slot = next->is_cut && queue->count > BATCH_WINDOW;
  if (sends)
    (holds_slot ? MPI_Issend : MPI_Isend)(next->bytes, (int)chunk, MPI_BYTE, next->peer,
                                          transfers->tag, transfers->members->comm,
                                          &transfers->requests[slot]);
  else
    MPI_Irecv(next->bytes, (int)chunk, MPI_BYTE, next->peer, transfers->tag,
              transfers->members->comm, &transfers->requests[slot]);
  next->bytes += chunk;
  next->size -= chunk;
  queue->started += !next->size;
  return true;
}

static void start(batch *transfers, transfer_queue *queue, int first_slot) {
  if (!queue->count || queue->slots_used) return;
  qsort(queue->list, queue->count, sizeof(transfer), by_distance);
  while (queue->slots_used < BATCH_WINDOW && fill_slot(transfers, first_slot + queue->slots_used))
    queue->slots_used++;
}

void bspi_start_sends(batch *transfers) { start(transfers, &transfers->sends, 0); }

/* Returns the slot of a chunk that has finished. Naps would hold up a large chunk, which many MPIs
 * move only while they are called, so only a crowded host takes them. */
static int await_chunk(batch *transfers) {
  int slot, done;
  if (!bspi_must_not_block(transfers->members)) {
    MPI_Waitany(2 * BATCH_WINDOW, transfers->requests, &slot, MPI_STATUS_IGNORE);
    return slot;
  }
  for (patience waited = {0};
       MPI_Testany(2 * BATCH_WINDOW, transfers->requests, &slot, &done, MPI_STATUS_IGNORE), !done;)
    be_patient(&(wait_style){0}, &waited);
  return slot;
}

static void empty(transfer_queue *queue) {
  queue->count = queue->started = 0;
  queue->slots_used = 0;
}

void bspi_complete_batch(batch *transfers) {
  start(transfers, &transfers->receives, BATCH_WINDOW);
  bspi_start_sends(transfers);
  for (int in_flight = transfers->sends.slots_used + transfers->receives.slots_used; in_flight;)
    in_flight -= !fill_slot(transfers, await_chunk(transfers));
  empty(&transfers->sends);
  empty(&transfers->receives);
}
