#include "tools/bspprof/reader.h"

#include "support/parameters.h"

#include <inttypes.h>
#include <stdlib.h>

static void clean(char *text, size_t size) {
  size_t length = strnlen(text, size - 1);
  memset(text + length, 0, size - length);
  make_printable(text);
}
#define CLEAN(field) clean(field, sizeof(field))

static char *parse_head(const char *bytes, size_t size, profile_head *head) {
  if (!size) return formatted("the file is empty.");
  memcpy(head, bytes, smaller(size, sizeof *head));
  if (memcmp(head->magic, PROFILE_MAGIC, smaller(size, sizeof head->magic)) != 0)
    return formatted("this is not a profile. To make one, run a program with BSP_PROFILE=FILE in "
                     "its environment.");
  if (head->version > PROFILE_VERSION)
    return formatted("the profile has version %" PRIu32 ", and is newer than this bspprof, which "
                     "reads version %d. Use the bspprof that came with the program's library.",
                     head->version, PROFILE_VERSION);
  if (size < sizeof *head)
    return formatted("the file is cut short after %zu bytes, inside its head.", size);
  if (head->checksum != head_checksum(head) || !head->version || !head->nprocs ||
      head->nprocs > head->flow_capacity || head->nprocs > INT32_MAX || head->hosts > head->nprocs)
    return formatted("the file is corrupt: its head is not as it was written.");
  CLEAN(head->program);
  CLEAN(head->host);
  CLEAN(head->transport);
  return NULL;
}

static size_t records_within(size_t available, size_t offset, size_t size, size_t count) {
  return available > offset ? smaller((available - offset) / size, count) : 0;
}

static bool is_sound(const step_record *step, const process_log *log, const step_record *previous) {
  return step->site < log->site_count && step->kind < TRANSFER_KINDS &&
         log->head->began <= step->began && step->began <= step->entered &&
         step->entered <= step->left && step->left <= INT64_MAX &&
         step->copying <= step->entered - step->began &&
         (!previous || (previous->serial < step->serial && previous->left <= step->began));
}

/* A process that is killed while it thins its log leaves some steps twice, and may tear one. */
static void drop_unsound_steps(process_log *log) {
  size_t kept = 0;
  for (size_t i = 0; i < log->step_count; i++)
    if (is_sound(&log->steps[i], log, kept ? &log->steps[kept - 1] : NULL))
      log->steps[kept++] = log->steps[i];
  log->step_count = kept;
}

/* Returns NULL, or what is wrong. */
static const char *parse_log(const profile_head *file, char *bytes, size_t available,
                             process_log *log) {
  log_head *head = (log_head *)bytes;
  if (available < sizeof *head || !memcmp(head, &(log_head){0}, sizeof *head)) return NULL;
  if ((head->state != LOG_OPEN && head->state != LOG_CLOSED) || head->level > MAX_LEVEL ||
      head->site_count > file->site_capacity || head->step_count > file->step_capacity ||
      head->began > head->latest)
    return "has an impossible head";
  *log = (process_log){
      .head = head,
      .site_count = records_within(available, sizeof *head, sizeof(site_record), head->site_count),
      .flow_count = records_within(available, flows_offset(file), sizeof(flow), file->nprocs),
      .step_count =
          records_within(available, steps_offset(file), sizeof(step_record), head->step_count)};
  log->is_whole = available >= steps_offset(file) && log->step_count == head->step_count;
  log->sites = (site_record *)(head + 1);
  log->flows = (flow *)(bytes + smaller(flows_offset(file), available));
  log->steps = (step_record *)(bytes + smaller(steps_offset(file), available));
  if (log->is_whole && head->state == LOG_CLOSED &&
      head->checksum != log_checksum(file, parts_of_log(file, bytes)))
    return "does not match its checksum";

  for (size_t i = 0; i < log->site_count; i++) {
    site_name *name = &log->sites[i].name;
    if (!name->nprocs || name->nprocs > file->nprocs) return "has an impossible group";
    CLEAN(name->line);
    CLEAN(name->call);
    CLEAN(name->label);
  }
  drop_unsound_steps(log);
  return NULL;
}

static void warn_of_abort(profile *run) {
  const process_log *last = NULL;
  for (const process_log *log = run->logs; log < run->logs + run->log_count; log++)
    if (log->head && log->head->state == LOG_OPEN &&
        (!last || log->head->supersteps < last->head->supersteps))
      last = log;
  if (!last) return;
  uint64_t count = last->head->supersteps;
  bool has_site = count && last->head->latest_site < last->site_count;
  add_sentence(&run->warnings,
               formatted("The run was aborted, or is still going: process %td has ended %" PRIu64
                         " superstep%s%s%s.",
                         last - run->logs, count, plural((double)count),
                         has_site ? ", the last at " : "",
                         has_site ? last->sites[last->head->latest_site].name.line : ""));
}

static void warn_of_gaps(profile *run, size_t size) {
  size_t whole = 0, absent = 0, nprocs = run->head.nprocs;
  for (size_t pid = 0; pid < run->log_count; pid++) {
    whole += run->logs[pid].is_whole;
    absent += !run->logs[pid].head && size >= log_offset(&run->head, pid + 1);
  }
  run->incomplete = nprocs - whole;
  if (size < PROFILE_BLOCK || (size - PROFILE_BLOCK) / log_bytes(&run->head) < nprocs)
    add_sentence(&run->warnings,
                 formatted("The file is cut short after %zu bytes. It holds all of %zu of the %zu "
                           "processes, and the figures are of what it holds.",
                           size, whole, nprocs));
  if (absent)
    add_sentence(&run->warnings,
                 formatted("The figures leave out %zu of the %zu processes. A process that cannot "
                           "open the file, as on a host that does not share its folder, hands in "
                           "its part only at bsp_end.",
                           absent, nprocs));
}

char *parse_profile(char *bytes, size_t size, profile *run) {
  *run = (profile){0};
  char *problem = parse_head(bytes, size, &run->head);
  if (problem) return problem;
  while (run->log_count < run->head.nprocs && log_offset(&run->head, run->log_count) < size)
    run->log_count++;
  run->logs = bspi_allocate(run->log_count, sizeof *run->logs);
  for (size_t pid = 0; pid < run->log_count; pid++) {
    size_t offset = log_offset(&run->head, pid);
    const char *fault = parse_log(&run->head, bytes + offset, size - offset, &run->logs[pid]);
    if (fault) return formatted("the file is corrupt: the log of process %zu %s.", pid, fault);
  }
  warn_of_gaps(run, size);
  warn_of_abort(run);
  if (run->head.crowded)
    add_sentence(&run->warnings,
                 formatted("There were more processes than cores. They took turns, so the times "
                           "say little about the program; counts and bytes are right."));
  return NULL;
}

void free_profile(profile *run) {
  free(run->logs);
  free_sentences(&run->warnings);
}
