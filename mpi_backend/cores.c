#include "mpi_backend/cores.h"

#include "support/hash.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_BYTES = 128 };

/* The first line of a file in /proc or /sys; empty if there is none. */
static const char *read_line(const char *folder, const char *name, char line[LINE_BYTES]) {
  char path[PATH_MAX + LINE_BYTES];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (!file || !fgets(line, LINE_BYTES, file)) line[0] = '\0';
  if (file) fclose(file);
  return line;
}

/* Version 2 keeps "quota period" in one file, version 1 in two. */
static int quota_in(const char *group) {
  char line[LINE_BYTES], *rest;
  long quota = strtol(read_line(group, "cpu.max", line), &rest, 10);
  long period = strtol(rest, NULL, 10);
  if (!line[0]) {
    quota = strtol(read_line(group, "cpu.cfs_quota_us", line), NULL, 10);
    if (quota > 0) period = strtol(read_line(group, "cpu.cfs_period_us", line), NULL, 10);
  }
  if (quota <= 0 || period <= 0 || quota / period > INT_MAX) return INT_MAX;
  return quota < period ? 1 : (int)(quota / period);
}

/* A group is bound by the quotas of all groups above it. */
static int quota_along(const char *mount, const char *path) {
  char group[PATH_MAX];
  snprintf(group, sizeof group, "%s%s", mount, strcmp(path, "/") ? path : "");
  int least = INT_MAX;
  for (; strlen(group) >= strlen(mount); *strrchr(group, '/') = '\0') {
    int quota = quota_in(group);
    if (quota < least) least = quota;
  }
  return least;
}

/* Such as "cpu,cpuacct", or "cpuacct,cpu". */
static bool includes_cpu(char *controllers) {
  for (const char *name; (name = strsep(&controllers, ","));)
    if (!strcmp(name, "cpu")) return true;
  return false;
}

static int read_quota(void) {
  int least = INT_MAX;
  FILE *groups = fopen("/proc/self/cgroup", "re");
  if (!groups) return least;
  for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
    if (!path) continue;
    int quota = INT_MAX;
    if (!*controllers) quota = quota_along("/sys/fs/cgroup", path);
    if (includes_cpu(controllers)) quota = quota_along("/sys/fs/cgroup/cpu", path);
    if (quota < least) least = quota;
  }
  fclose(groups);
  return least;
}

int bspi_quota_cores(void) {
  static int quota;
  if (!quota) quota = read_quota();
  return quota;
}

static core_share own_mask(void) {
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask))
    return (core_share){.count = (int)sysconf(_SC_NPROCESSORS_ONLN)};
  core_share share = {.count = CPU_COUNT(&mask)};
  while (!CPU_ISSET((size_t)share.first, &mask)) share.first++;
  return share;
}

int bspi_usable_cores(void) {
  int allowed = own_mask().count, quota = bspi_quota_cores();
  return allowed < quota ? allowed : quota;
}

core_share bspi_core_share(void) {
  char line[LINE_BYTES];
  core_share share = own_mask();
  share.machine = hash_text(read_line("/proc/sys/kernel/random", "boot_id", line));
  return share;
}

void bspi_count_share(core_census *census, core_share share) {
  census->processes++;
  if (!CPU_ISSET((size_t)share.first, &census->firsts)) census->cores += share.count;
  CPU_SET((size_t)share.first, &census->firsts);
}
