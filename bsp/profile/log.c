/* The process may be killed between any two stores, so a count rises only after its record. */
#include "bsp/profile/log.h"

#include "bsp/call.h"

#include <stdatomic.h>

static bool find_or_add(log_parts log, const site_name *name, bool leads, uint32_t limit,
                        uint32_t *number) {
  for (*number = 0; *number < log.head->site_count; ++*number)
    if (log.sites[*number].leads == leads && !memcmp(&log.sites[*number].name, name, sizeof *name))
      return true;
  if (*number >= limit) return false;
  log.sites[*number] = (site_record){.name = *name, .leads = leads};
  atomic_signal_fence(memory_order_release);
  log.head->site_count++;
  return true;
}

uint32_t bspi_find_site(const open_log *into, site_name name, bool leads) {
  uint32_t capacity = into->file->site_capacity, number;
  if (*name.label && find_or_add(into->log, &name, leads, capacity / 4 * 3, &number)) return number;
  memset(name.label, 0, sizeof name.label);
  /* The last two are for all the rest, as leader and not. */
  if (find_or_add(into->log, &name, leads, capacity - 2, &number)) return number;
  find_or_add(into->log, &(site_name){"other lines", "bsp_sync", "", 1, 0}, leads, capacity,
              &number);
  return number;
}

static OUT_OF_LINE void make_room(const open_log *into) {
  log_head *head = into->log.head;
  step_record *steps = into->log.steps;
  while (head->step_count > into->file->step_capacity / 4 * 3 && head->level < MAX_LEVEL) {
    uint32_t level = ++head->level, kept = 0;
    for (uint32_t i = 0; i < head->step_count; i++)
      if (is_kept(&steps[i], level)) steps[kept++] = steps[i];
    atomic_signal_fence(memory_order_release);
    head->step_count = kept;
  }
}

/* `sign` is 1, or its negative modulo 2^64. */
ALWAYS_INLINE void add_to_sums(log_parts log, const step_record *step, flow out, flow in,
                               uint64_t sign) {
  site_record *site = &log.sites[step->site];
  uint64_t computing = step->entered - step->began - step->copying;
  site->count += sign;
  site->computing += sign * computing;
  site->rest += sign * (step->left - step->began - computing);
  site->out.bytes += sign * out.bytes;
  site->out.calls += sign * out.calls;
  site->in.bytes += sign * in.bytes;
  site->in.calls += sign * in.calls;
  log.head->supersteps += sign;
}

static void keep_or_drop_latest(log_parts log, uint64_t next_duration) {
  step_record *latest = &log.steps[log.head->step_count - 1];
  if (!(latest->flags & IS_LATEST)) return;
  latest->neighbours += next_duration;
  latest->flags ^= IS_LATEST;
  if (!is_kept(latest, log.head->level)) log.head->step_count--;
  atomic_signal_fence(memory_order_release);
}

bool bspi_log_step(const open_log *into, const step_record *step, flow out, flow in) {
  log_head *head = into->log.head;
  add_to_sums(into->log, step, out, in, 1);
  head->latest = step->left;
  head->latest_site = step->site;
  if (head->step_count) keep_or_drop_latest(into->log, step->left - step->began);
  bool is_full = head->step_count == into->file->step_capacity;
  if (UNLIKELY(is_full)) make_room(into);
  if (head->step_count < into->file->step_capacity) {
    step_record *added = &into->log.steps[head->step_count];
    *added = *step;
    added->flags |= IS_LATEST;
    atomic_signal_fence(memory_order_release);
    head->step_count++;
  }
  return is_full;
}

void bspi_unlog_step(const open_log *into, const step_record *step, flow out, flow in) {
  log_head *head = into->log.head;
  if (head->step_count && into->log.steps[head->step_count - 1].serial == step->serial)
    head->step_count--;
  add_to_sums(into->log, step, out, in, UINT64_MAX);
}
