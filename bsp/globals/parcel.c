/* A parcel travels in pieces, so that no process holds all of it, and both ends work at once. */
#include "bsp/globals/parcel.h"

#include "mpi_backend/backend.h"
#include "support/memory.h"

#include <stdlib.h>

void bspi_share_piece(parcel_piece *piece) {
  size_t label[] = {piece->size, piece->is_last};
  bspi_job_broadcast(label, sizeof label);
  piece->size = label[0];
  piece->is_last = label[1];
  piece->bytes = bspi_make_room(piece->bytes, &piece->capacity, piece->size, 1);
  bspi_job_broadcast(piece->bytes, piece->size);
}

void bspi_parcel_skip(void) {
  parcel_piece piece = {0};
  while (!piece.is_last) bspi_share_piece(&piece);
  free(piece.bytes);
}
