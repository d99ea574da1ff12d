/* The sending side of messages. */
#include "bsp/checks.h"
#include "bsp/observe.h"
#include "bsp/tables.h"
#include "support/fail.h"

/* Returns the place for the payload. */
ALWAYS_INLINE char *append_message(peer *to, const void *tag, size_t tag_size, size_t nbytes) {
  record *head = next_record(&to->table);
  message sent = lay_out_message(head, tag_size, nbytes);
  if (nbytes <= MAX_SHORT_SIZE)
    write_record(head, place_of(SHORT_MESSAGE, 0), nbytes);
  else
    *(wide_record *)head = (wide_record){{0, WIDE_MESSAGE, 0}, nbytes, 0};
  to->table.cursor = end_of_message(sent);
  to->run_end = 0;
  to->messages.count++;
  to->messages.payload_bytes += nbytes;
  if (tag_size) copy_bytes(sent.tag, tag, tag_size);
  return sent.payload;
}

static OUT_OF_LINE void send_slowly(int pid, const void *tag, const void *payload, size_t nbytes,
                                    transfer_kind kind, call_site site) {
  enter_section_call(kind == BY_SEND ? "bsp_send" : "bsp_hpsend", site);
  check_pid(pid);
  check_size("payload size", nbytes);
  size_t tag_size = bspi_ctx.tag_size;
  if (tag_size) check_pointer("tag", tag);
  if (nbytes) check_pointer("payload", payload);
  observe_transfer(kind, pid, payload, nbytes);
  peer *to = reserve(pid, MESSAGE_OVERHEAD + tag_size + nbytes);
  char *room = append_message(to, tag, tag_size, nbytes);
  if (nbytes) copy_into_table(room, payload, nbytes);
  observe_copied(nbytes);
}

/* The fast path. False if the message is wrong, rare, or needs the table to grow. */
ALWAYS_INLINE bool send_quickly(int pid, const void *tag, size_t tag_size, const void *payload,
                                size_t nbytes) {
  if (UNLIKELY((unsigned)pid >= bspi_ctx.fast_nprocs || (tag_size && !tag) || !payload))
    return false;
  peer *to = &bspi_ctx.peers[(unsigned)pid];
  if (UNLIKELY(!has_room(&to->table, MESSAGE_OVERHEAD + tag_size + nbytes))) return false;
  copy_bytes(append_message(to, tag, tag_size, nbytes), payload, nbytes);
  return true;
}

ALWAYS_INLINE void send(int pid, const void *tag, const void *payload, size_t nbytes,
                        transfer_kind kind, call_site site) {
  size_t tag_size = bspi_ctx.tag_size;
  bool sent =
      LIKELY(tag_size == 4) ? BY_SIZE(nbytes, MAX_SHORT_SIZE, send_quickly, pid, tag, 4, payload)
      : tag_size == 8
          ? BY_SIZE(nbytes, MAX_SHORT_SIZE, send_quickly, pid, tag, 8, payload)
          : !tag_size && BY_SIZE(nbytes, MAX_SHORT_SIZE, send_quickly, pid, tag, 0, payload);
  if (!sent) send_slowly(pid, tag, payload, nbytes, kind, site);
}

FAST_ENTRY void bsp_send(bsp_pid_t pid, const void *tag, const void *payload, size_t nbytes) {
  send(pid, tag, payload, nbytes, BY_SEND, CALLER);
}

/* The one copy that a message needs is the one into the table, whenever that is made. */
FAST_ENTRY void bsp_hpsend(bsp_pid_t pid, const void *tag, const void *payload, size_t nbytes) {
  send(pid, tag, payload, nbytes, BY_HPSEND, CALLER);
}

static void set_tag_size(void *tag_nbytes, int type, call_site site) {
  enter_section_call("bsp_set_tagsize", site);
  size_t wanted = bspi_load_count("tag size", tag_nbytes, type);
  if (wanted > MAX_TAG_BYTES)
    bspi_fail("a tag of %zu bytes is more than the limit of %zu. Was the size initialised?", wanted,
              MAX_TAG_BYTES);
  store_count("tag size", tag_nbytes, type, bspi_ctx.next_tag_size);
  bspi_ctx.next_tag_size = wanted;
  bspi_ctx.tag_size_site = site;
}

void bspx_set_tagsize_typed(void *tag_nbytes, int type) { set_tag_size(tag_nbytes, type, CALLER); }

void(bsp_set_tagsize)(int *tag_nbytes) { set_tag_size(tag_nbytes, BSPX_COUNT_INT, CALLER); }
