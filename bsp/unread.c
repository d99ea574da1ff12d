#include "bsp/unread.h"

#include "bsp/queue.h"
#include "support/fail.h"
#include "support/memory.h"

#include <stdlib.h>

/* One allocation, which has room to list the next delivery too. */
queue bspi_set_unread_aside(void) {
  queue unread = bspi_ctx.inbox;
  if (!unread.next) return (queue){0};
  size_t count = (size_t)(unread.delivered->arrivals + unread.delivered->count - unread.table);
  size_t start =
      round_up(sizeof(delivery) + (count + (size_t)bspi_ctx.nprocs) * sizeof(arrival), 16);
  size_t size = start;
  for (size_t i = 0; i < count; i++) size += round_up(unread.table[i].size, 16);
  delivery *kept = bspi_reallocate(NULL, size, 1);
  *kept = (delivery){(arrival *)(kept + 1), (int)count, 0};
  char *data = (char *)kept + start;
  unread.next = (record *)(data + ((char *)unread.next - unread.table->data));
  for (size_t i = 0; i < count; i++) {
    kept->arrivals[i] = unread.table[i];
    kept->arrivals[i].data = memcpy(data, unread.table[i].data, unread.table[i].size);
    data += round_up(unread.table[i].size, 16);
  }
  unread.table = kept->arrivals;
  unread.delivered = kept;
  bspi_ctx.inbox = (queue){0}; /* so that BSP_CHECK does not count them as lost */
  return unread;
}

void bspi_put_unread_in_front(queue unread) {
  free(bspi_ctx.kept_tables);
  delivery *kept = bspi_ctx.kept_tables = (delivery *)unread.delivered;
  if (!kept) return;
  const queue *arrived = &bspi_ctx.inbox;
  if (arrived->next && arrived->tag_size != unread.tag_size)
    bspi_fail("the queue has unread messages with tags of %zu bytes, and those sent since have "
              "tags of %zu. One queue cannot keep both for the join. Call bsp_sync first.",
              unread.tag_size, arrived->tag_size);
  for (int i = 0; arrived->next && i < arrived->delivered->count; i++)
    kept->arrivals[kept->count++] = arrived->delivered->arrivals[i];
  unread.left_in_later_tables += messages_left(arrived);
  unread.payload_bytes += arrived->payload_bytes;
  bspi_ctx.inbox = unread;
}
