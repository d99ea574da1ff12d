/* Nonblocking sends and receives of known sizes, which are completed together. They go in chunks
 * of at most BSP_CHUNK, and only a window of chunks is in flight in each direction.
 *
 * Both ends of a pair must add its transfers in the same order. */
#ifndef MPI_BACKEND_BATCH_H
#define MPI_BACKEND_BATCH_H

#include "mpi_backend/backend.h"

#include <mpi.h>

enum { BATCH_WINDOW = 8 };

typedef struct {
  char *bytes; /* what is not yet in flight */
  size_t size;
  int peer;
  int distance; /* from the sender's rank up to the receiver's, around the ring */
  size_t serial, chunk;
  bool is_cut; /* into eager chunks */
} transfer;

typedef struct {
  transfer *list;
  size_t count, capacity;
  size_t started; /* so many are wholly in flight, or done */
  int slots_used;
} transfer_queue;

typedef struct {
  const team *members;
  int tag;
  transfer_queue sends, receives;
  MPI_Request requests[2 * BATCH_WINDOW]; /* the sends', then the receives' */
} batch;

void bspi_open_batch(batch *transfers, const team *members, int tag);
void bspi_close_batch(batch *transfers);

/* At least one byte each. */
void bspi_add_send(batch *transfers, int receiver, const void *bytes, size_t size);
void bspi_add_receive(batch *transfers, int sender, void *bytes, size_t size);

/* Gives the sends a head start. After this, only receives may be added. */
void bspi_start_sends(batch *transfers);
/* Returns when all is sent and received, and leaves the batch empty. */
void bspi_complete_batch(batch *transfers);

#endif
