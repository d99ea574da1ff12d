/* Filling this superstep's tables, and taking apart those that arrive. */
#ifndef BSP_TABLES_H
#define BSP_TABLES_H

#include "bsp/context.h"

/* The flags of a superstep's vote. */
enum { SOMEONE_GETS = DIGESTS_DIFFER << 1 };

/* Notes that this superstep has something for `pid`. The caller starts its table or its wishes. */
static inline peer *partner(int pid) {
  peer *to = &bspi_ctx.peers[pid];
  if (!to->table.base && !to->wishes.base) {
    if (!bspi_ctx.partner_count) bspi_ctx.first_transfer = bspi_call;
    bspi_ctx.partners[bspi_ctx.partner_count++] = pid;
  }
  return to;
}

/* A table's cursor is kept at a multiple of 8. */
static inline record *next_record(const writer *table) {
  return __builtin_assume_aligned(table->cursor, 8);
}

static inline void move_writer(writer *pen, span memory) {
  *pen = (writer){memory.base + bytes_written(pen), memory.base + memory.capacity, memory.base};
}

/* The peer `pid`, with room for `nbytes` more in its table. */
static inline peer *reserve(int pid, size_t nbytes) {
  peer *to = partner(pid);
  if (has_room(&to->table, nbytes)) return to;
  size_t kept = bytes_written(&to->table);
  move_writer(&to->table, bspi_table(bspi_ctx.main_lane, pid, kept, kept + nbytes));
  to->run_end = 0;
  return to;
}

/* Fetches the bytes of a loan, whose address in the lender's memory stands at `address`. */
static inline void borrow(int lender, const void *address, void *target, size_t nbytes) {
  const void *remote;
  memcpy(&remote, address, sizeof remote);
  bspi_borrow(bspi_ctx.members, lender, remote, target, nbytes);
  bspi_ctx.has_loans = true;
}

/* Completes the tables and hands them to the backend. Returns the flags for the vote. */
uint16_t bspi_post_tables(void);
/* Readies the peers for the next superstep. */
void bspi_reset_tables(void);

typedef struct {
  unsigned parts;
  char *end_of_records; /* the puts and messages, which start the table */
  char *requests;
  uint64_t request_bytes;
  message_totals messages;
} table_parts;

static inline unsigned parts_of(const arrival *table) {
  return (unsigned char)table->data[table->size - 1];
}

static inline table_parts take_apart(const arrival *table) {
  table_parts found = {.parts = parts_of(table)};
  char *end = table->data + table->size - 1;
  if (found.parts & HAS_MESSAGES) {
    end -= sizeof found.messages;
    memcpy(&found.messages, end, sizeof found.messages);
  }
  if (found.parts & HAS_GETS) {
    end -= sizeof found.request_bytes;
    memcpy(&found.request_bytes, end, sizeof found.request_bytes);
    end -= found.request_bytes;
  }
  found.requests = found.end_of_records = end;
  return found;
}

#endif
