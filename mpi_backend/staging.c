#include "mpi_backend/staging.h"

#include "support/copy.h"
#include "support/memory.h"

#include <stdlib.h>

enum { DIRECT_BYTES = 8 << 10, ROOM_FOR_ENDING = 64 };
#define NOT_STAGED SIZE_MAX

/* Moves what is staged of the first `kept` bytes to the block, which gets room for `needed`. */
static char *flush(lane *route, pairing *pair, size_t kept, size_t needed) {
  size_t from = smaller(pair->staged_from, kept);
  span memory = hold_block(route->members->memory, &pair->sets[route->set], true,
                           from ? TABLE_OFFSET + from : 0, TABLE_OFFSET + needed);
  char *table = memory.base + TABLE_OFFSET;
  if (from < kept) copy_into_table(table + from, pair->stage + from % CACHE_LINE, kept - from);
  return table;
}

span bspi_staged_table(lane *route, pairing *pair, size_t kept, size_t needed) {
  size_t stage_bytes = route->members->here.stage_bytes;
  if (needed - kept >= smaller(DIRECT_BYTES, stage_bytes / 2)) {
    char *table = flush(route, pair, kept, needed + ROOM_FOR_ENDING);
    pair->staged_from = NOT_STAGED;
    return (span){table, needed + ROOM_FOR_ENDING};
  }
  if (!pair->stage && !(pair->stage = aligned_alloc(CACHE_LINE, stage_bytes)))
    bspi_out_of_memory(stage_bytes);
  if (kept) flush(route, pair, kept, kept);
  pair->staged_from = kept;
  /* The stage stands in for the table from the line that holds byte `kept`. */
  size_t hidden = kept - kept % CACHE_LINE;
  return (span){(char *)((uintptr_t)pair->stage - hidden), hidden + stage_bytes};
}

void bspi_unstage(lane *route, pairing *pair, size_t size) {
  pair->data = flush(route, pair, size, size);
}
