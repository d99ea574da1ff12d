/* What the BSPlib calls mean: a sequential machine on which each call is one atomic step. It shares
 * no code with the runtime. */
#ifndef TESTS_MODEL_MACHINE_H
#define TESTS_MODEL_MACHINE_H

#include "races.h"

typedef struct {
  char *bytes; /* the tag, then the payload */
  uint32_t tag_size, size;
  unsigned receiver;
} message;

typedef struct {
  unsigned to;
  uint32_t source, target, size;
  char *bytes; /* NULL until a get has read */
} transfer;

typedef LIST_OF(message) message_list;
typedef LIST_OF(transfer) transfer_list;

typedef struct {
  char *memory;
  /* Those that carry this process's data, in call order. */
  transfer_list puts, gets;
  message_list sent;
  message_list queue;
  size_t taken;       /* from the queue */
  message_list held;  /* given by bsp_hpmove; they share the queue's bytes */
  uint32_t write_end; /* of the highest write since the last CHECK_MEMORY */
  use_log uses;
} process;

typedef struct {
  call push;
  bool active; /* from the sync after its push */
  bool popped; /* and so gone at the next sync */
} registration;

typedef struct machine {
  struct machine *outer; /* that this is a group of, or NULL */
  call split;            /* that made this group */
  unsigned nprocs;
  process processes[MAX_PROCESSES];
  LIST_OF(registration) registrations; /* oldest first */
  uint32_t tag_size, next_tag_size;
} machine;

typedef LIST_OF(call) program;

machine *new_machine(unsigned nprocs);
void free_machine(machine *model);

/* Makes the call and appends it, with its result, to `done`. If it would be a misuse or a race, it
 * changes nothing and returns false. So any list of calls gives a right program. */
bool attempt(machine *model, call next, program *done);

/* The registration that `address` names on `pid`, or NULL. */
const registration *named_by(const machine *model, unsigned pid, uint32_t address);

#endif
