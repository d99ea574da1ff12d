/* The sizes at which it pays to send bytes another way. They differ with the MPI and the network.
 */
#ifndef MPI_BACKEND_MESSAGE_SIZES_H
#define MPI_BACKEND_MESSAGE_SIZES_H

#include "mpi_backend/backend.h"

/* What the layers add to a program's data on its way into a message. Both sizes leave this much
 * room above a power of two. */
enum { WRAPPING_BYTES = 56 };

typedef struct {
  /* MPI sends so much at once. For more it may first ask the receiver, which takes three or four
   * messages in all. 0 if that is so even at 4 KiB. */
  size_t eager;
  /* Copying so much into a message that goes anyway costs less than a message of its own. */
  size_t merged;
} message_sizes;

/* Collective, and gives all members the same. */
message_sizes bspi_find_message_sizes(const team *members);

#endif
