/* The receiving side of messages. */
#include "bsp/queue.h"

#include "bsp/checker/checker.h"
#include "bsp/checks.h"
#include "bsp/tables.h"
#include "support/fail.h"
#include "support/memory.h"

static inline record *skip_puts(record *head) {
  while (UNLIKELY(head->kind < SHORT_MESSAGE)) head = (record *)end_of_put(head);
  return head;
}

static OUT_OF_LINE void enter_table(queue *inbox, const arrival *table) {
  if (!inbox->left_in_later_tables) {
    inbox->next = NULL;
    return;
  }
  while (!(parts_of(table) & HAS_MESSAGES)) table++;
  inbox->table = table;
  inbox->left_in_table = take_apart(table).messages.count;
  inbox->left_in_later_tables -= inbox->left_in_table;
  inbox->next = skip_puts((record *)table->data);
}

void bspi_open_queue(const delivery *delivered) {
  queue *inbox = &bspi_ctx.inbox;
  *inbox = (queue){.tag_size = bspi_ctx.tag_size};
  for (int i = 0; i < delivered->count; i++) {
    if (!(parts_of(&delivered->arrivals[i]) & HAS_MESSAGES)) continue;
    message_totals totals = take_apart(&delivered->arrivals[i]).messages;
    inbox->left_in_later_tables += totals.count;
    inbox->payload_bytes += totals.payload_bytes;
  }
  if (!inbox->left_in_later_tables) return;
  inbox->delivered = delivered;
  enter_table(inbox, delivered->arrivals);
}

bool bspi_lies_in_queue(const void *address) {
  const delivery *delivered = bspi_ctx.inbox.delivered;
  for (int i = 0; delivered && i < delivered->count; i++)
    if ((uintptr_t)address - (uintptr_t)delivered->arrivals[i].data < delivered->arrivals[i].size)
      return true;
  return false;
}

ALWAYS_INLINE void remove_first(queue *inbox, message first) {
  prefetch_to_read(end_of_message(first));
  inbox->payload_bytes -= first.size;
  if (LIKELY(--inbox->left_in_table))
    inbox->next = skip_puts((record *)end_of_message(first));
  else
    enter_table(inbox, inbox->table + 1);
}

static void measure_queue(void *messages, int messages_type, void *payload_nbytes, int payload_type,
                          call_site site) {
  enter_section_call("bsp_qsize", site);
  check_pointer("message count", messages);
  store_count("message count", messages, messages_type, messages_left(&bspi_ctx.inbox));
  if (payload_nbytes)
    store_count("payload total", payload_nbytes, payload_type, bspi_ctx.inbox.payload_bytes);
}

void bspx_qsize_typed(void *messages, int messages_type, void *payload_nbytes, int payload_type) {
  measure_queue(messages, messages_type, payload_nbytes, payload_type, CALLER);
}

void(bsp_qsize)(int *messages, int *payload_nbytes) {
  measure_queue(messages, BSPX_COUNT_INT, payload_nbytes, BSPX_COUNT_INT, CALLER);
}

static OUT_OF_LINE void get_tag_slowly(void *payload_nbytes, int type, void *tag, call_site site) {
  enter_section_call("bsp_get_tag", site);
  check_pointer("status", payload_nbytes);
  const queue *inbox = &bspi_ctx.inbox;
  message first = {.size = SIZE_MAX};
  if (inbox->next) first = read_message(inbox->next, inbox->tag_size);
  store_count("payload size", payload_nbytes, type, first.size);
  if (!inbox->next || !inbox->tag_size) return;
  check_pointer("tag", tag);
  memcpy(tag, first.tag, inbox->tag_size);
}

ALWAYS_INLINE void get_tag(void *payload_nbytes, int type, void *tag, call_site site) {
  record *head = bspi_ctx.inbox.next;
  size_t tag_size = bspi_ctx.inbox.tag_size;
  if (UNLIKELY(!head || head->kind != SHORT_MESSAGE || !payload_nbytes || !tag)) {
    get_tag_slowly(payload_nbytes, type, tag, site);
    return;
  }
  size_t size = head->size;
  store_count(NULL, payload_nbytes, type, size);
  if (LIKELY(tag_size == sizeof head->offset))
    memcpy(tag, head, sizeof head->offset);
  else if (tag_size)
    copy_bytes(tag, lay_out_message(head, tag_size, size).tag, tag_size);
}

void bspx_get_tag_typed(void *payload_nbytes, int type, void *tag) {
  get_tag(payload_nbytes, type, tag, CALLER);
}

void(bsp_get_tag)(int *payload_nbytes, void *tag) {
  get_tag(payload_nbytes, BSPX_COUNT_INT, tag, CALLER);
}

static OUT_OF_LINE void move_slowly(void *payload, size_t max_nbytes, call_site site) {
  enter_section_call("bsp_move", site);
  queue *inbox = &bspi_ctx.inbox;
  if (!inbox->next)
    bspi_fail("the queue is empty. Messages arrive at the next bsp_sync and are gone at the one "
              "after; ask bsp_qsize or bsp_get_tag first.");
  check_size("size", max_nbytes);
  message first = read_message(inbox->next, inbox->tag_size);
  size_t nbytes = smaller(first.size, max_nbytes);
  if (nbytes) check_pointer("payload", payload);
  if (nbytes < first.size && payload && bspi_ctx.checker) bspi_check_short_move(first.size, nbytes);
  remove_first(inbox, first);
  if (nbytes) memcpy(payload, first.payload, nbytes);
}

/* The fast path: a whole short message that is not its table's last. */
ALWAYS_INLINE bool move_quickly(void *payload, size_t max_nbytes, size_t size) {
  queue *inbox = &bspi_ctx.inbox;
  if (UNLIKELY(inbox->left_in_table <= 1 || !payload || size > max_nbytes || is_absurd(max_nbytes)))
    return false;
  message first = lay_out_message(inbox->next, inbox->tag_size, size);
  remove_first(inbox, first);
  copy_bytes(payload, first.payload, size);
  return true;
}

void bsp_move(void *payload, size_t max_nbytes) {
  /* A wide message has 0 here. */
  size_t size = bspi_ctx.inbox.next ? bspi_ctx.inbox.next->size : 0;
  if (!BY_SIZE(size, MAX_SHORT_SIZE, move_quickly, payload, max_nbytes))
    move_slowly(payload, max_nbytes, CALLER);
}

ALWAYS_INLINE ptrdiff_t move_in_place(void **tag, void **payload, call_site site) {
  enter_section_call("bsp_hpmove", site);
  queue *inbox = &bspi_ctx.inbox;
  if (!inbox->next) return -1;
  message first = read_message(inbox->next, inbox->tag_size);
  if (inbox->tag_size) check_pointer("place for the tag's address", tag);
  if (first.size) check_pointer("place for the payload's address", payload);
  if (tag) *tag = first.tag;
  if (payload) *payload = first.payload;
  remove_first(inbox, first);
  return (ptrdiff_t)first.size;
}

ptrdiff_t bsp_hpmove(void **tag, void **payload) { return move_in_place(tag, payload, CALLER); }

int bspx_hpmove_int(void **tag, void **payload) {
  int size;
  store_count("payload size", &size, BSPX_COUNT_INT, (size_t)move_in_place(tag, payload, CALLER));
  return size;
}
