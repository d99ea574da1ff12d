/* The machine's collectives and groups. */
#include "collectives.h"
#include "steps.h"

/* ---- Collectives ---- */

static void receive_parts(machine *model, const call *made, unsigned to, char *const *sources) {
  process *receiver = &model->processes[to];
  bool reduces = made->variant >= REDUCE;
  region target = {made->area, made->size};
  if (reduces && (made->variant != REDUCE || to == made->other))
    memset(to_write(receiver, target), 0, target.size);
  for (unsigned from = 0; from < model->nprocs; from++) {
    if (!sources[from] || !reaches(made, from, to)) continue;
    const char *part = sources[from];
    for (unsigned before = 0; deals(made) && before < to; before++)
      part += part_size(made, from, before);
    target.size = part_size(made, from, to);
    char *bytes = to_write(receiver, target);
    for (uint32_t i = 0; reduces && i < target.size; i++) bytes[i] = (char)(bytes[i] ^ part[i]);
    if (reduces) continue;
    memcpy(bytes, part, target.size);
    target.address += target.size;
  }
}

/* Sources are read at the call, and results are written after all else. */
bool run_collective(machine *model, const call *made) {
  uint32_t all_parts = made->size * model->nprocs;
  use reading = {{made->local, deals(made) ? all_parts : made->size}, AT_CALL, false};
  if (!is_in_memory((region){made->area, all_parts})) return false;
  for (unsigned pid = 0; pid < model->nprocs; pid++)
    if (!may_use(&model->processes[pid], reading)) return false;
  char *sources[MAX_PROCESSES] = {0};
  unsigned nprocs = model->nprocs;
  for (unsigned pid = 0; pid < nprocs; pid++)
    sources[pid] = copy_of(bytes_at(&model->processes[pid], reading.bytes), reading.bytes.size);
  end_superstep(model);
  for (unsigned pid = 0; pid < nprocs; pid++) receive_parts(model, made, pid, sources);
  for (unsigned pid = 0; pid < nprocs; pid++) free(sources[pid]);
  return true;
}

/* ---- Groups ---- */

static bool has_mail(const machine *model, unsigned pid) {
  for (const process *each = model->processes; each < model->processes + model->nprocs; each++)
    for (size_t i = 0; i < each->sent.count; i++)
      if (each->sent.items[i].receiver == pid) return true;
  return false;
}

/* Ends the superstep, but keeps the unread messages in front of the new ones. */
static bool end_superstep_and_keep_queues(machine *model) {
  unsigned nprocs = model->nprocs;
  for (unsigned pid = 0; pid < nprocs; pid++) {
    const message *first = first_message(&model->processes[pid]);
    if (first && first->tag_size != model->tag_size && has_mail(model, pid)) return false;
  }
  message_list kept[MAX_PROCESSES] = {{0}};
  for (unsigned pid = 0; pid < nprocs; pid++) {
    process *owner = &model->processes[pid];
    for (size_t i = owner->taken; i < owner->queue.count; i++)
      APPEND(kept[pid], owner->queue.items[i]);
    owner->queue.count = owner->taken;
  }
  end_superstep(model);
  for (unsigned pid = 0; pid < nprocs; pid++) {
    message_list *queue = &model->processes[pid].queue;
    for (size_t i = 0; i < queue->count; i++) APPEND(kept[pid], queue->items[i]);
    free(queue->items);
    *queue = kept[pid];
  }
  return true;
}

bool split(machine *model, const call *made) {
  if (!(made->members << (32 - model->nprocs)) || !end_superstep_and_keep_queues(model))
    return false;
  machine *outer = memcpy(resized(NULL, sizeof *model), model, sizeof *model);
  *model = (machine){.outer = outer, .split = *made};
  for (unsigned pid = outer->nprocs; pid--;)
    if (is_member(made, pid))
      model->processes[model->nprocs++] = (process){.memory = outer->processes[pid].memory,
                                                    .write_end = outer->processes[pid].write_end};
  return true;
}

/* Ends the machine's last superstep, and frees all but the memories. */
void dissolve(machine *model) {
  end_superstep(model);
  for (process *each = model->processes; each < model->processes + model->nprocs; each++) {
    forget_superstep(each);
    void *owned[] = {each->puts.items,          each->gets.items, each->sent.items,
                     each->queue.items,         each->held.items, each->uses.ordered.items,
                     each->uses.unordered.items};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) free(owned[i]);
  }
  free(model->registrations.items);
}

void leave_group(machine *model) {
  dissolve(model);
  machine *outer = model->outer;
  const process *member = model->processes;
  for (unsigned pid = outer->nprocs; pid--;) {
    if (!is_member(&model->split, pid)) continue;
    outer->processes[pid].write_end = member++->write_end;
    /* To those who ran ahead, the group's work is work of this superstep. */
    log_use(&outer->processes[pid].uses, (use){{0, MEMORY_BYTES}, AT_CALL, true});
  }
  *model = *outer;
  free(outer);
}

bool join(machine *model) {
  for (unsigned pid = 0; pid < model->nprocs; pid++)
    if (has_mail(model, pid)) return false;
  if (!model->outer) return false;
  leave_group(model);
  return true;
}
