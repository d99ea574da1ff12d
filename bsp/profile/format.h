/* The profile file, which the library writes and bspprof reads. docs/profiling.md describes it.
 *
 *   profile_head, padded to PROFILE_BLOCK | the log of process 0 | that of process 1 | ...
 *
 * Each process maps its own log, so the file is up to date however the run ends. */
#ifndef BSP_PROFILE_FORMAT_H
#define BSP_PROFILE_FORMAT_H

#include "support/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PROFILE_MAGIC "BSPPROF\n"
enum {
  PROFILE_VERSION = 1,
  PROFILE_BLOCK = 65536, /* the largest page size: no two hosts may write to one page */
  MAX_LEVEL = 63,
  TIMED_COPY_BYTES = 8192, /* from this size a call's copy is timed, and not taken for computing */
};

/* Texts are padded with zero bytes, at least one. */
typedef struct {
  char magic[8];
  uint32_t version;
  uint32_t nprocs, hosts, crowded; /* of the largest section */
  uint32_t site_capacity, flow_capacity, step_capacity, unused;
  uint64_t run; /* tells this file from an older one of the same name */
  char program[64], host[72], transport[24];
  uint64_t checksum; /* of all above */
} profile_head;

enum { LOG_ABSENT, LOG_OPEN, LOG_CLOSED };

/* Times are nanoseconds on the process's monotonic clock. */
typedef struct {
  uint64_t checksum; /* once closed: of the head from site_count on, and of the parts in use */
  uint32_t state, unused;
  uint32_t site_count, step_count;
  uint64_t clock_offset; /* added to a time, gives the time of day */
  uint64_t began, latest;
  uint64_t supersteps; /* kept or not */
  uint32_t latest_site;
  uint32_t level; /* see is_kept */
} log_head;

typedef struct {
  uint64_t bytes, calls;
} flow;

/* What makes two supersteps the same for the table. */
typedef struct {
  char line[96], call[32], label[64];
  uint32_t nprocs, depth; /* of the group; outside groups, the section's size and 0 */
} site_name;

/* The exact sums over all supersteps that this process ended at one site. */
typedef struct {
  site_name name;
  uint64_t leads; /* 1 if the process was pid 0 of its group or section */
  uint64_t count, computing, rest;
  flow out, in;
} site_record;

enum { FOLLOWS_GROUP = 1, IS_LATEST = 2 };

typedef struct {
  uint64_t key;    /* random, and the same on all processes that took part */
  uint64_t serial; /* the number of this process's earlier supersteps */
  uint64_t began, entered, left;
  uint64_t copying;    /* before `entered`, inside calls that copied much */
  uint64_t neighbours; /* the durations of the superstep before and, unless IS_LATEST, after */
  uint64_t bytes_out, bytes_in;
  uint32_t calls_out, calls_in; /* or UINT32_MAX, if more */
  uint32_t site;
  uint16_t kind; /* of one of its calls: put, hpput, get, hpget, send or hpsend, from 0 */
  uint16_t flags;
} step_record;

_Static_assert(sizeof(profile_head) == 216 && sizeof(log_head) == 64 &&
                   sizeof(site_record) == 264 && sizeof(step_record) == 88,
               "another layout needs another version");

/* A delay on one process may show on another only a superstep later. With its neighbours, a
 * superstep lasts on every process at least as long as it does on any. */
static inline uint64_t importance(const step_record *step) {
  return step->flags & IS_LATEST ? UINT64_MAX : step->left - step->began + step->neighbours;
}

/* A full log raises its level and drops what is then not kept. Supersteps whose importance is
 * 2^level and more all stay, and another by a chance in proportion to it. The processes draw the
 * same lot, so they keep nearly the same supersteps without a word to each other. */
static inline bool is_kept(const step_record *step, uint32_t level) {
  return importance(step) >= step->key >> 1 >> (MAX_LEVEL - level);
}

static inline double chance_of_keeping(const step_record *step, uint32_t level) {
  if (importance(step) >> level) return 1;
  return (double)(importance(step) + 1) / (double)(UINT64_C(1) << level);
}

typedef struct {
  log_head *head;
  site_record *sites;
  flow *flows; /* from this process, by the pid in the section that they went to */
  step_record *steps;
} log_parts;

static inline size_t flows_offset(const profile_head *file) {
  return sizeof(log_head) + file->site_capacity * sizeof(site_record);
}

static inline size_t steps_offset(const profile_head *file) {
  return flows_offset(file) + file->flow_capacity * sizeof(flow);
}

static inline size_t log_bytes(const profile_head *file) {
  return round_up(steps_offset(file) + file->step_capacity * sizeof(step_record), PROFILE_BLOCK);
}

static inline size_t log_offset(const profile_head *file, size_t pid) {
  return PROFILE_BLOCK + pid * log_bytes(file);
}

static inline log_parts parts_of_log(const profile_head *file, char *log) {
  return (log_parts){(log_head *)log, (site_record *)(log + sizeof(log_head)),
                     (flow *)(log + flows_offset(file)), (step_record *)(log + steps_offset(file))};
}

static inline uint64_t add_to_checksum(uint64_t sum, const void *words, size_t nbytes) {
  for (size_t done = 0; done < nbytes; done += sizeof sum) {
    uint64_t word;
    memcpy(&word, (const char *)words + done, sizeof word);
    sum = (sum << 1 | sum >> 63) + word;
  }
  return sum;
}

static inline uint64_t head_checksum(const profile_head *file) {
  return add_to_checksum(0, file, offsetof(profile_head, checksum));
}

static inline uint64_t log_checksum(const profile_head *file, log_parts log) {
  size_t start = offsetof(log_head, site_count);
  uint64_t sum = add_to_checksum(0, (char *)log.head + start, sizeof(log_head) - start);
  sum = add_to_checksum(sum, log.sites, log.head->site_count * sizeof(site_record));
  sum = add_to_checksum(sum, log.flows, file->flow_capacity * sizeof(flow));
  return add_to_checksum(sum, log.steps, log.head->step_count * sizeof(step_record));
}

#endif
