/* Checks a profile, and finds its parts. */
#ifndef TOOLS_BSPPROF_READER_H
#define TOOLS_BSPPROF_READER_H

#include "bsp/profile/format.h"
#include "tools/bspprof/messages.h"

typedef struct {
  log_head *head; /* NULL if the file holds nothing of this process */
  site_record *sites;
  flow *flows;
  step_record *steps;
  size_t site_count, flow_count, step_count; /* those that are there and sound */
  bool is_whole;
} process_log;

typedef struct {
  profile_head head;
  process_log *logs;
  size_t log_count;  /* below head.nprocs if the file is cut */
  size_t incomplete; /* processes whose log is missing or cut */
  sentences warnings;
} profile;

/* The profile points into `bytes`, whose texts are made printable. Returns NULL, or else why the
 * bytes are of no use, to be freed. */
char *parse_profile(char *bytes, size_t size, profile *run);
void free_profile(profile *run);

#endif
