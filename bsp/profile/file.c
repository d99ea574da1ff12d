#include "bsp/profile/file.h"

#include "bsp/context.h"
#include "bsp/machine.h"
#include "support/clock.h"
#include "support/fail.h"
#include "support/hash.h"
#include "support/settings.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  SITES = 512,
  STEPS_IN_ALL = 1 << 19, /* unless a process would get fewer or more than these: */
  FEWEST_STEPS = 1024,
  MOST_STEPS = 16384,
  LOGS_A_ROUND = 32, /* that process 0 takes in at once */
  SOMEONE_IS_APART = DIGESTS_DIFFER << 1,
};

/* What process 0 tells the others at the start of a section. */
typedef struct {
  profile_head head;
  uint64_t section;
  char path[PATH_MAX];
} invitation;

static struct {
  invitation run;
  invitation led; /* of the last section that had this process as its pid 0 */
  char *log;
  bool is_apart; /* so that the log is private, and lasts from one section to the next */
  int pid;       /* that a private log is of */
  bool someone_is_apart;
} profile;

static _Noreturn void fail_to_write(const char *path) {
  bspi_fail("cannot write the profile %s, which BSP_PROFILE names: %s.", path, strerror(errno));
}

static void write_at(int file, const void *bytes, size_t nbytes, size_t offset) {
  for (size_t done = 0; done < nbytes;) {
    ssize_t written =
        pwrite(file, (const char *)bytes + done, nbytes - done, (off_t)(offset + done));
    if (written < 0 && errno != EINTR) fail_to_write(profile.run.path);
    if (written > 0) done += (size_t)written;
  }
}

/* -1 unless the path leads to this run's file. */
static int open_profile(void) {
  int file = open(profile.run.path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
  profile_head found;
  if (file < 0 ||
      (pread(file, &found, sizeof found, 0) == sizeof found && found.run == profile.run.head.run))
    return file;
  close(file);
  return -1;
}

/* ---- Process 0 ---- */

/* An older profile is unlinked and not truncated, since another run may still have it mapped. */
static void remove_older(const char *name) {
  struct stat about;
  if (stat(name, &about)) return;
  char magic[sizeof PROFILE_MAGIC] = "", path[PATH_MAX];
  FILE *older = S_ISREG(about.st_mode) ? fopen(name, "re") : NULL;
  if (!older && S_ISREG(about.st_mode)) fail_to_write(name);
  if (!older || memcmp(magic, PROFILE_MAGIC, fread(magic, 1, sizeof magic - 1, older)) != 0)
    bspi_fail("BSP_PROFILE names %s, which exists and is not a profile. Choose another name.",
              name);
  fclose(older);
  if (!realpath(name, path) || unlink(path)) fail_to_write(name);
}

static profile_head new_head(void) {
  size_t steps = larger(smaller(STEPS_IN_ALL / (size_t)bspi_ctx.nprocs, MOST_STEPS), FEWEST_STEPS);
  profile_head head = {
      .version = PROFILE_VERSION,
      .site_capacity = SITES,
      .flow_capacity =
          (uint32_t)larger((size_t)bspi_ctx.nprocs,
                           bspi_job_has_ranks() ? (size_t)bspi_job_size() : MAX_FORKED_PROCESSES),
      .step_capacity =
          (uint32_t)(bspi_settings.profile_steps ? (size_t)bspi_settings.profile_steps : steps),
      .run = hash_word(read_clock(CLOCK_REALTIME), (uint64_t)getpid())};
  memcpy(head.magic, PROFILE_MAGIC, sizeof head.magic);
  copy_text(head.program, sizeof head.program, program_invocation_short_name);
  return head;
}

static int create_profile(void) {
  char path[PATH_MAX + 16];
  bspi_name_profile(path, PATH_MAX + 1);
  /* Sections on several communicators may run side by side. */
  if (bspi_job_rank()) snprintf(path + strlen(path), 12, ".%d", bspi_job_rank());
  remove_older(path);
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0 || !realpath(path, profile.run.path)) fail_to_write(path);
  profile.run.head = new_head();
  return file;
}

static void describe_section(int file) {
  profile_head *head = &profile.run.head;
  const machine_key *machine = bspi_machine_key();
  head->nprocs = (uint32_t)machine->processes;
  head->hosts = (uint32_t)machine->hosts;
  head->crowded = bspi_team_is_crowded(bspi_ctx.members);
  copy_text(head->host, sizeof head->host, machine->host);
  copy_text(head->transport, sizeof head->transport, machine->transport);
  head->checksum = head_checksum(head);
  size_t size = log_offset(head, head->nprocs);
  struct rlimit limit; /* beyond which a signal would end the process, with no word of why */
  errno = EFBIG;
  if ((!getrlimit(RLIMIT_FSIZE, &limit) && size > limit.rlim_cur) ||
      TEMP_FAILURE_RETRY(ftruncate(file, (off_t)size)))
    fail_to_write(profile.run.path);
  write_at(file, head, sizeof *head, 0);
}

static void invite(void) {
  profile.run = profile.led;
  int file = open_profile();
  if (file < 0) file = create_profile();
  if ((uint32_t)bspi_ctx.nprocs > profile.run.head.nprocs) describe_section(file);
  if (close(file)) fail_to_write(profile.run.path);
  profile.run.section = hash_word(profile.run.head.run, now());
  profile.led = profile.run;
  size_t size = offsetof(invitation, path) + strlen(profile.run.path) + 1;
  for (int pid = 1; pid < bspi_ctx.nprocs; pid++) {
    memcpy(bspi_table(bspi_ctx.side_lane, pid, 0, size).base, &profile.run, size);
    bspi_post(bspi_ctx.side_lane, pid, size);
  }
}

/* ---- All processes ---- */

static char *map_log(int file) {
  size_t size = log_bytes(&profile.run.head);
  off_t offset = (off_t)log_offset(&profile.run.head, (size_t)bspi_ctx.pid);
  /* A full disk would otherwise show as a bus error in the middle of the run. */
  while ((errno = posix_fallocate(file, offset, (off_t)size)))
    if (errno != EINTR) fail_to_write(profile.run.path);
  char *log = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
  return log == MAP_FAILED ? NULL : log;
}

static void find_log(void) {
  int file = open_profile();
  profile.log = file < 0 ? NULL : map_log(file);
  if (file >= 0) close(file);
  profile.is_apart = !profile.log;
  profile.pid = bspi_ctx.pid;
  size_t size = log_bytes(&profile.run.head);
  if (profile.is_apart) profile.log = bspi_allocate(size, 1);
  /* The page faults come now, and not in the supersteps. */
  if (((log_head *)profile.log)->state == LOG_ABSENT) explicit_bzero(profile.log, size);
}

open_log bspi_open_log(void) {
  uint64_t former_run = profile.run.head.run;
  if (bspi_ctx.pid == 0) invite();
  const delivery *invited = bspi_exchange(bspi_ctx.side_lane, (vote){0});
  if (invited->count) memcpy(&profile.run, invited->arrivals->data, invited->arrivals->size);
  if (!profile.is_apart || profile.run.head.run != former_run || profile.pid != bspi_ctx.pid) {
    if (profile.is_apart) free(profile.log);
    find_log();
  }
  vote mine = {.flags = profile.is_apart ? SOMEONE_IS_APART : 0};
  profile.someone_is_apart = bspi_exchange(bspi_ctx.side_lane, mine)->flags & SOMEONE_IS_APART;
  return (open_log){&profile.run.head, parts_of_log(&profile.run.head, profile.log),
                    profile.run.section};
}

static void hand_in(int first_pid) {
  const profile_head *head = &profile.run.head;
  if (profile.is_apart && bspi_ctx.pid >= first_pid && bspi_ctx.pid < first_pid + LOGS_A_ROUND) {
    size_t size = steps_offset(head) + ((log_head *)profile.log)->step_count * sizeof(step_record);
    memcpy(bspi_table(bspi_ctx.side_lane, 0, 0, size).base, profile.log, size);
    bspi_post(bspi_ctx.side_lane, 0, size);
  }
  const delivery *logs = bspi_exchange(bspi_ctx.side_lane, (vote){0});
  int file = logs->count ? open_profile() : -1;
  if (file < 0) return; /* or else the user has removed it */
  for (const arrival *log = logs->arrivals; log < logs->arrivals + logs->count; log++)
    write_at(file, log->data, log->size, log_offset(head, (size_t)log->source));
  if (close(file)) fail_to_write(profile.run.path);
}

void bspi_close_log(void) {
  const profile_head *head = &profile.run.head;
  log_parts log = parts_of_log(head, profile.log);
  if (!profile.is_apart) {
    /* Other hosts see only what has reached the file's server. The program's own result is worth
     * more than its profile, so it goes on. */
    if (head->hosts > 1 && msync(log.head, log_bytes(head), MS_SYNC))
      bspi_warn("this process's part of the profile %s may be lost: %s.", profile.run.path,
                strerror(errno));
    munmap(log.head, log_bytes(head));
  }
  for (int pid = 0; profile.someone_is_apart && pid < bspi_ctx.nprocs; pid += LOGS_A_ROUND)
    hand_in(pid);
  /* Process 0 may read the profile next, and the senders' tables must outlive its reading. */
  bspi_exchange(bspi_ctx.side_lane, (vote){0});
}
