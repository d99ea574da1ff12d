#include "steps.h"

#undef NDEBUG
#include <assert.h>

machine *new_machine(unsigned nprocs) {
  assert(nprocs >= 1 && nprocs <= MAX_PROCESSES);
  machine *model = resized(NULL, sizeof *model);
  *model = (machine){.nprocs = nprocs};
  for (unsigned pid = 0; pid < nprocs; pid++) {
    model->processes[pid].memory = resized(NULL, MEMORY_BYTES);
    fill(model->processes[pid].memory, MEMORY_BYTES, pid);
  }
  return model;
}

/* ---- Memory ---- */

bool is_in_memory(region bytes) {
  return !bytes.size || (uint64_t)bytes.address + bytes.size <= MEMORY_BYTES;
}

char *bytes_at(const process *owner, region bytes) {
  assert(is_in_memory(bytes));
  return owner->memory + (bytes.size ? bytes.address : 0);
}

char *to_write(process *owner, region bytes) {
  if (bytes.size && bytes.address + bytes.size > owner->write_end)
    owner->write_end = bytes.address + bytes.size;
  return bytes_at(owner, bytes);
}

char *copy_of(const char *bytes, size_t nbytes) {
  return memcpy(resized(NULL, nbytes), bytes, nbytes);
}

bool may_use(const process *owner, use next) {
  return is_in_memory(next.bytes) && !races_with_log(&owner->uses, next);
}

static bool claim_both(process *one, use first, process *another, use second) {
  if (!may_use(one, first) || !may_use(another, second)) return false;
  if (one == another && uses_race(first, second)) return false;
  log_use(&one->uses, first);
  log_use(&another->uses, second);
  return true;
}

static bool claim_to_write(process *owner, region bytes) {
  return claim_both(owner, (use){bytes, AT_CALL, true}, owner, (use){0});
}

/* The source of a put or a payload, or NULL if there is no such thing. */
static const char *find_source(const process *caller, const call *made, use *reading) {
  if (made->local != IN_QUEUE) {
    reading->bytes = (region){made->local, made->size};
    return is_in_memory(reading->bytes) ? bytes_at(caller, reading->bytes) : NULL;
  }
  if (!caller->held.count) return NULL;
  const message *last = &caller->held.items[caller->held.count - 1];
  return made->size <= last->size ? last->bytes + last->tag_size : NULL;
}

/* ---- Registration ---- */

static bool push(machine *model, const call *made) {
  for (unsigned pid = 0; pid < model->nprocs; pid++) {
    region area = area_on(made, pid);
    if (area.address != NULL_ADDRESS && (uint64_t)area.address + area.size > MEMORY_BYTES)
      return false;
  }
  APPEND(model->registrations, (registration){.push = *made});
  return true;
}

/* How many processes popped the address that they have in `entry`, and how many of those not NULL.
 */
typedef struct {
  unsigned all, by_address;
} match;

static match match_pop(const machine *model, const registration *entry, const call *made) {
  match found = {0};
  for (unsigned pid = 0; pid < model->nprocs && !entry->popped; pid++) {
    uint32_t address = area_on(made, pid).address;
    if (area_on(&entry->push, pid).address != address) continue;
    found.all++;
    found.by_address += address != NULL_ADDRESS;
  }
  return found;
}

/* An address means its newest registration. NULL means whichever the others mean. */
static bool pop(machine *model, const call *made) {
  for (size_t i = model->registrations.count; i--;) {
    registration *entry = &model->registrations.items[i];
    match found = match_pop(model, entry, made);
    if (found.all == model->nprocs) return entry->popped = true;
    if (found.by_address) break;
  }
  return false;
}

const registration *named_by(const machine *model, unsigned pid, uint32_t address) {
  for (size_t i = model->registrations.count; i--;) {
    const registration *entry = &model->registrations.items[i];
    if (entry->active && area_on(&entry->push, pid).address == address) return entry;
  }
  return NULL;
}

static bool find_remote(const machine *model, const call *made, region *remote) {
  const registration *entry = named_by(model, made->pid, made->area);
  if (!entry) return false;
  region area = area_on(&entry->push, made->other);
  *remote = (region){area.address + made->offset, made->size};
  return (uint64_t)made->offset + made->size <= area.size;
}

/* ---- Puts and gets. Without a race, an hp call has the effect of the plain one. ---- */

static bool put(machine *model, const call *made) {
  process *caller = &model->processes[made->pid];
  bool hp = made->kind == HPPUT;
  use reading = {.when = hp ? FROM_CALL : AT_CALL};
  use writing = {.when = hp ? ANY_TIME : AT_SYNC, .writes = true};
  const char *source = find_source(caller, made, &reading);
  if (!source || !find_remote(model, made, &writing.bytes) ||
      !claim_both(caller, reading, &model->processes[made->other], writing))
    return false;
  APPEND(caller->puts, (transfer){.to = made->other,
                                  .target = writing.bytes.address,
                                  .size = made->size,
                                  .bytes = copy_of(source, made->size)});
  return true;
}

static bool get(machine *model, const call *made) {
  process *caller = &model->processes[made->pid], *owner = &model->processes[made->other];
  use reading = {.when = AT_SYNC}, writing = {{made->local, made->size}, AT_SYNC, true};
  if (made->kind == HPGET) {
    reading.when = ANY_TIME;
    writing.when = FROM_CALL;
  } else if (made->kind == DIRECT_GET) {
    reading.when = owner == caller ? AT_CALL : BEFORE_SYNC;
    writing.when = AT_CALL;
  }
  if (!find_remote(model, made, &reading.bytes) || !claim_both(owner, reading, caller, writing))
    return false;
  if (made->kind == DIRECT_GET)
    memmove(to_write(caller, writing.bytes), bytes_at(owner, reading.bytes), made->size);
  else
    APPEND(owner->gets, (transfer){.to = made->pid,
                                   .source = reading.bytes.address,
                                   .target = made->local,
                                   .size = made->size});
  return true;
}

/* ---- Messages ---- */

static bool send(machine *model, const call *made) {
  process *caller = &model->processes[made->pid];
  use payload = {.when = made->kind == HPSEND ? FROM_CALL : AT_CALL};
  use tag = {{made->tag, model->tag_size}, payload.when, false};
  const char *source = find_source(caller, made, &payload);
  if (!source || !claim_both(caller, tag, caller, payload)) return false;
  char *bytes = resized(NULL, (size_t)model->tag_size + made->size);
  memcpy(bytes, bytes_at(caller, tag.bytes), model->tag_size);
  memcpy(bytes + model->tag_size, source, made->size);
  APPEND(caller->sent, (message){bytes, model->tag_size, made->size, made->other});
  return true;
}

const message *first_message(const process *caller) {
  assert(caller->taken <= caller->queue.count);
  return caller->taken < caller->queue.count ? &caller->queue.items[caller->taken] : NULL;
}

static uint64_t qsize(const process *caller) {
  uint64_t nbytes = 0;
  for (size_t i = caller->taken; i < caller->queue.count; i++)
    nbytes += caller->queue.items[i].size;
  assert(nbytes <= UINT32_MAX);
  return (uint64_t)(caller->queue.count - caller->taken) << 32 | nbytes;
}

static bool get_tag(process *caller, call *made) {
  const message *first = first_message(caller);
  made->result = first ? first->size : NO_MESSAGE;
  if (!first) return is_in_memory((region){made->local, 1});
  region tag = {made->local, first->tag_size};
  if (!claim_to_write(caller, tag)) return false;
  memcpy(to_write(caller, tag), first->bytes, tag.size);
  return true;
}

static bool move(process *caller, const call *made) {
  const message *first = first_message(caller);
  if (!first) return false;
  region payload = {made->local, first->size < made->size ? first->size : made->size};
  if (!claim_to_write(caller, payload)) return false;
  memcpy(to_write(caller, payload), first->bytes + first->tag_size, payload.size);
  caller->taken++;
  return true;
}

static uint64_t hpmove(process *caller) {
  const message *first = first_message(caller);
  if (!first) return NO_MESSAGE;
  APPEND(caller->held, *first);
  caller->taken++;
  return first->size;
}

static uint64_t digest_of_queue(process *caller) {
  while (hpmove(caller) != NO_MESSAGE) continue;
  uint64_t digest = 0;
  for (size_t i = 0; i < caller->held.count; i++) {
    const message *held = &caller->held.items[i];
    digest = mix_bytes(digest, held->bytes, held->tag_size);
    digest = mix_bytes(digest, held->bytes + held->tag_size, held->size);
  }
  return digest;
}

/* ---- The sync ---- */

static void read_gets(process *owner) {
  for (size_t i = 0; i < owner->gets.count; i++) {
    transfer *wish = &owner->gets.items[i];
    wish->bytes = copy_of(bytes_at(owner, (region){wish->source, wish->size}), wish->size);
  }
}

static void write_transfers(machine *model, transfer_list *transfers) {
  for (size_t i = 0; i < transfers->count; i++) {
    const transfer *next = &transfers->items[i];
    assert(next->to < model->nprocs && next->bytes);
    memcpy(to_write(&model->processes[next->to], (region){next->target, next->size}), next->bytes,
           next->size);
    free(next->bytes);
  }
  transfers->count = 0;
}

void forget_superstep(process *owner) {
  while (owner->queue.count) free(owner->queue.items[--owner->queue.count].bytes);
  owner->taken = owner->held.count = owner->uses.ordered.count = owner->uses.unordered.count = 0;
}

static void deliver_messages(machine *model, message_list *sent) {
  for (size_t i = 0; i < sent->count; i++) {
    assert(sent->items[i].receiver < model->nprocs && sent->items[i].tag_size == model->tag_size);
    APPEND(model->processes[sent->items[i].receiver].queue, sent->items[i]);
  }
  sent->count = 0;
}

static void update_registrations(machine *model) {
  size_t kept = 0;
  for (size_t i = 0; i < model->registrations.count; i++) {
    registration entry = model->registrations.items[i];
    entry.active = true;
    if (!entry.popped) model->registrations.items[kept++] = entry;
  }
  model->registrations.count = kept;
}

void end_superstep(machine *model) {
  process *first = model->processes, *end = first + model->nprocs;
  for (process *each = first; each < end; each++) read_gets(each);
  for (process *each = first; each < end; each++) write_transfers(model, &each->gets);
  for (process *each = first; each < end; each++) write_transfers(model, &each->puts);
  for (process *each = first; each < end; each++) forget_superstep(each);
  for (process *each = first; each < end; each++) deliver_messages(model, &each->sent);
  update_registrations(model);
  model->tag_size = model->next_tag_size;
}

/* ---- One step ---- */

static bool step(machine *model, call *made) {
  assert((made->kind < PUT) == (made->pid == EVERYONE));
  if ((made->pid != EVERYONE && made->pid >= model->nprocs) || made->other >= model->nprocs)
    return false;
  process *caller = &model->processes[made->pid == EVERYONE ? 0 : made->pid];
  region own = {made->local, made->size};
  switch ((call_kind)made->kind) {
  case SYNC: end_superstep(model); break;
  case COLLECTIVE: return run_collective(model, made);
  case SPLIT: return split(model, made);
  case JOIN: return join(model);
  case PUSH: return push(model, made);
  case POP: return pop(model, made);
  case SET_TAGSIZE:
    made->result = model->next_tag_size;
    model->next_tag_size = made->size;
    break;
  case PUT:
  case HPPUT: return put(model, made);
  case GET:
  case HPGET:
  case DIRECT_GET: return get(model, made);
  case SEND:
  case HPSEND: return send(model, made);
  case QSIZE: made->result = qsize(caller); break;
  case GET_TAG: return get_tag(caller, made);
  case MOVE: return move(caller, made);
  case HPMOVE: made->result = hpmove(caller); break;
  case FILL:
    if (!claim_to_write(caller, own)) return false;
    fill(to_write(caller, own), own.size, made->pattern);
    break;
  case DELAY: break;
  case CHECK_MEMORY:
    /* It counts as no use, or no hp call could follow. So it relies on a promise of this runtime:
     * hp data arrives only once its receiver is in the sync. */
    made->result = mix_bytes(0, bytes_at(caller, own), own.size);
    caller->write_end = 0;
    break;
  case CHECK_QUEUE: made->result = digest_of_queue(caller); break;
  }
  return true;
}

bool attempt(machine *model, call next, program *done) {
  next.result = 0;
  if (!step(model, &next)) return false;
  APPEND(*done, next);
  return true;
}

void free_machine(machine *model) {
  while (model->outer) leave_group(model);
  dissolve(model);
  for (unsigned pid = 0; pid < model->nprocs; pid++) free(model->processes[pid].memory);
  free(model);
}
