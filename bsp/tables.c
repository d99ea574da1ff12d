#include "bsp/tables.h"

#include "bsp/gets.h"
#include "bsp/observe.h"

enum { ENDING_BYTES = sizeof(uint64_t) + sizeof(message_totals) + 1 + MAX_TALLY_BYTES };

static char *append(char *cursor, const void *bytes, size_t nbytes) {
  memcpy(cursor, bytes, nbytes);
  return cursor + nbytes;
}

static void post_table(int pid) {
  /* No request is longer than its wish. */
  size_t wish_bytes = bytes_written(&bspi_ctx.peers[pid].wishes);
  peer *to = reserve(pid, wish_bytes + ENDING_BYTES);
  char *cursor = to->table.cursor;
  char parts = to->run ? HAS_PUTS : 0;
  if (wish_bytes) {
    uint64_t request_bytes = bspi_write_requests(&to->wishes, cursor);
    cursor = append(cursor + request_bytes, &request_bytes, sizeof request_bytes);
    parts |= HAS_GETS;
  }
  if (to->messages.count) {
    cursor = append(cursor, &to->messages, sizeof to->messages);
    parts |= HAS_MESSAGES;
  }
  *cursor++ = parts;
  cursor = observe_table(pid, cursor);
  bspi_post(bspi_ctx.main_lane, pid, (size_t)(cursor - to->table.base));
}

uint16_t bspi_post_tables(void) {
  uint16_t flags = 0;
  for (int i = 0; i < bspi_ctx.partner_count; i++) {
    int pid = bspi_ctx.partners[i];
    post_table(pid);
    if (bspi_ctx.peers[pid].wishes.base && pid != bspi_ctx.pid) flags |= SOMEONE_GETS;
  }
  return flags;
}

void bspi_reset_tables(void) {
  while (bspi_ctx.partner_count) {
    peer *to = &bspi_ctx.peers[bspi_ctx.partners[--bspi_ctx.partner_count]];
    to->table = to->wishes = (writer){0};
    to->run_end = to->wish_end = 0;
    to->messages = (message_totals){0};
    to->run = NULL;
  }
}
