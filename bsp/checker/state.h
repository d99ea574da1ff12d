/* What the parts of the checker share.
 *
 * The tables already say which bytes a transfer touches, so a caller logs only its lines. These
 * travel only in a superstep that gives some process cause to look closer. */
#ifndef BSP_CHECKER_STATE_H
#define BSP_CHECKER_STATE_H

#include "bsp/checker/checker.h"
#include "bsp/lines.h"
#include "support/memory.h"

#define LIST_OF(type)                                                                              \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

#define APPEND(list, ...)                                                                          \
  do {                                                                                             \
    if (UNLIKELY((list).count == (list).capacity))                                                 \
      (list).items =                                                                               \
          bspi_make_room((list).items, &(list).capacity, (list).count + 1, sizeof *(list).items);  \
    (list).items[(list).count++] = __VA_ARGS__;                                                    \
  } while (0)

/* Who made a transfer, and where. */
typedef struct {
  code_place site;
  transfer_kind kind;
  int pid;
} origin;

/* Successive calls from one place to one process. */
typedef struct {
  origin from;
  uint64_t extent; /* bytes, or a count of messages */
} call_run;

typedef enum { PUTS, GETS, SENDS, QUEUED /* the last superstep's sends */, STREAM_COUNT } stream;
typedef LIST_OF(call_run) run_list;

typedef struct {
  char *at;
  size_t size;
} byte_range;

/* The dealings with one process in this superstep. */
typedef struct {
  run_list made[STREAM_COUNT];
  call_site last_site[SENDS + 1]; /* of the last of those runs; NULL if there is none */
  LIST_OF(byte_range) get_targets;
  run_list heard[STREAM_COUNT]; /* its calls to us, once the logs have been shared */
  code_place sync_site;         /* likewise */
} account;

/* Bytes of this process that a transfer reads or writes. */
typedef struct {
  char *at;
  size_t size;
  char *data; /* what it writes there, or expects to read */
  origin from;
  slot_number slot; /* 0 for the caller's own end */
  bool writes;
} memory_use;
typedef LIST_OF(memory_use) use_list;

typedef struct {
  code_place site;
  size_t messages_left, size, taken;
} short_move;

typedef struct {
  char *bytes;
  size_t size;
  uint64_t superstep; /* that began with these bytes; 0 if none */
} snapshot;

typedef struct {
  uint64_t key;
  char text[760];
} finding;

struct checker {
  bool finds, sanitizes;
  bool wants_logs, has_logs;
  account *accounts;        /* by pid */
  use_list unbuffered_ends; /* of our own hp calls, as they were at the call */
  use_list accesses;
  LIST_OF(void *) copies; /* blocks to be freed with the superstep */
  byte_range copy_room;   /* what is left of the last one */
  LIST_OF(short_move) short_moves;
  size_t unread;
  snapshot *snapshots; /* by slot */
  size_t snapshot_capacity;
  uint64_t snapshots_paid_until;
  LIST_OF(finding) findings; /* not yet printed */
};

static inline bool is_unbuffered(transfer_kind kind) {
  return kind == BY_HPPUT || kind == BY_HPGET || kind == BY_HPSEND;
}

/* log.c */
const char *bspi_name_of(transfer_kind kind);
/* A copy that lasts until the superstep has ended. */
char *bspi_keep(checker *self, const void *bytes, size_t nbytes);
/* Collective, on the side lane. */
void bspi_share_logs(checker *self);
void bspi_forget_superstep(checker *self);

/* accesses.c. The first needs the logs; the last takes NULL twice if no reply has come yet. */
void bspi_list_arrivals(checker *self, const delivery *tables);
bool bspi_some_write_was_undone(const checker *self, const delivery *tables,
                                const delivery *replies, const char *own_reply);
void bspi_list_get_results(checker *self, const delivery *replies, const char *own_reply);

/* conflicts.c */
void bspi_find_changed_ends(checker *self);
void bspi_find_changed_areas(checker *self);
void bspi_find_conflicts(checker *self);

/* snapshots.c */
void bspi_take_snapshots(checker *self);
/* What these bytes of an area held when the superstep began, or NULL if that is not known. */
const char *bspi_former_bytes(const checker *self, const memory_use *far_end);

/* meetings.c; both need the logs. */
void bspi_find_lost_messages(checker *self);
void bspi_find_different_syncs(checker *self);

/* sanitizer.c */
bool bspi_sanitizer_needs_help(void);
/* Ends the job unless AddressSanitizer allows the access. */
void bspi_require_allocated(const memory_use *made);

/* findings.c */
typedef enum {
  OVERWRITTEN,
  CHANGED,
  CHANGED_AFAR,
  UNREAD,
  CUT_SHORT,
  DIFFERENT_SYNCS
} finding_kind;
typedef struct {
  finding_kind kind;
  code_place site, other_site;
} topic;

/* True once for each topic. Ask before looking up lines, which is slow. */
bool bspi_is_news(topic about);
/* `name` and `pid` say whose call stands at the topic's first site. */
void bspi_add_finding(checker *self, topic about, const char *name, int pid, const char *format,
                      ...) __attribute__((format(printf, 5, 6)));
/* Collective: process 0 prints those whose lines it has not printed before. */
void bspi_print_findings(checker *self);

#endif
