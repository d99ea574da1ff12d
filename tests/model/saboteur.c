/* Preloaded into a test's own BSP program, this brings about the fault that SABOTAGE names:
 *
 *   allocation N   the library's Nth allocation fails, on the first process to get that far
 *   exhaustion N   the same, and so do all its later ones
 *   kill PID N     that process is killed N microseconds after it starts to share memory
 *   space N        from the start of a section, the address space may grow by only N KiB
 *   files N        from then on, only N more files may be open
 *   deny WHAT PID  that process may not use process_vm_readv or memfd_create, or is `undumpable`
 *
 * The process that meets the fault creates the file SABOTAGE_MARK. */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static struct {
  long allocation, microseconds, space, files;
  bool persists;
  int victim;
  char denied[32];
} plan = {.space = -1, .files = -1, .victim = -1};

static struct { uintptr_t start, size; } library_code;

static int own_pid, forks;

static void require(bool condition, const char *what) {
  if (condition) return;
  perror(what);
  _exit(99);
}

static bool is_first_to_mark(void) {
  const char *path = getenv("SABOTAGE_MARK");
  int file = path ? open(path, O_WRONLY | O_CREAT | O_EXCL, 0600) : -1;
  return file >= 0 && !close(file);
}

static bool is_in_library(const void *address) {
  return (uintptr_t)address - library_code.start < library_code.size;
}

/* ---- Allocations ---- */

static bool refuses(const void *caller) {
  static long count;
  static bool exhausted;
  if (!is_in_library(caller)) return false;
  if (!exhausted && (++count != plan.allocation || !is_first_to_mark())) return false;
  exhausted = plan.persists;
  errno = ENOMEM;
  return true;
}

#define REFUSED refuses(__builtin_return_address(0))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
void *malloc(size_t size) { return REFUSED ? NULL : __libc_malloc(size); }

void *calloc(size_t count, size_t size) { return REFUSED ? NULL : __libc_calloc(count, size); }

void *realloc(void *old, size_t size) { return REFUSED ? NULL : __libc_realloc(old, size); }

void *reallocarray(void *old, size_t count, size_t size) {
  return REFUSED || __builtin_mul_overflow(count, size, &size) ? NULL : __libc_realloc(old, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
  return REFUSED ? NULL : __libc_memalign(alignment, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
  *memory = REFUSED ? NULL : __libc_memalign(alignment, size);
  return *memory ? 0 : ENOMEM;
}

void *mmap(void *address, size_t length, int protection, int flags, int file, off_t offset) {
  if (REFUSED) return MAP_FAILED;
  return (void *)syscall(SYS_mmap, address, length, protection, flags, file, offset);
}

void *mremap(void *old, size_t old_length, size_t length, int flags, ...) {
  if (REFUSED) return MAP_FAILED;
  va_list arguments;
  va_start(arguments, flags);
  void *address = flags & MREMAP_FIXED ? va_arg(arguments, void *) : NULL;
  va_end(arguments);
  return (void *)syscall(SYS_mremap, old, old_length, length, flags, address);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* ---- Faults that begin with the section, when MPI has had what it needs to start ---- */

static void set_limit(__rlimit_resource_t resource, long value) {
  is_first_to_mark();
  require(!setrlimit(resource, &(struct rlimit){(rlim_t)value, (rlim_t)value}), "setrlimit");
}

static void limit_space(void) {
  char pages[32] = "";
  int file = open("/proc/self/statm", O_RDONLY);
  require(read(file, pages, sizeof pages - 1) > 0 && !close(file), "statm");
  set_limit(RLIMIT_AS, strtol(pages, NULL, 10) * sysconf(_SC_PAGESIZE) + 1024 * plan.space);
}

static void limit_files(void) {
  int lowest_free = dup(STDIN_FILENO);
  close(lowest_free);
  set_limit(RLIMIT_NOFILE, lowest_free + plan.files);
}

static void schedule_kill(void) {
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
  struct itimerspec when = {
      .it_value = {plan.microseconds / 1000000, plan.microseconds % 1000000 * 1000}};
  require(!timer_create(CLOCK_MONOTONIC, &event, &timer) && !timer_settime(timer, 0, &when, NULL),
          "timer");
}

static void deny_call(unsigned number) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
  require(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
              !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter),
          "seccomp");
}

/* Root could otherwise read an undumpable process. */
static void drop_capabilities(void) {
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct none[2] = {0};
  require(!syscall(SYS_capset, &header, none), "capset");
}

static void strike_victim(void) {
  if (own_pid != plan.victim) return;
  is_first_to_mark();
  if (plan.microseconds) schedule_kill();
  if (!strcmp(plan.denied, "process_vm_readv")) deny_call(SYS_process_vm_readv);
  if (!strcmp(plan.denied, "memfd_create")) deny_call(SYS_memfd_create);
  if (!strcmp(plan.denied, "undumpable")) require(!prctl(PR_SET_DUMPABLE, 0), "prctl");
}

int memfd_create(const char *name, unsigned flags) {
  static bool begun;
  if (is_in_library(__builtin_return_address(0)) && !begun) {
    begun = true;
    strike_victim();
    if (plan.space >= 0) limit_space();
    if (plan.files >= 0) limit_files();
  }
  return (int)syscall(SYS_memfd_create, name, flags);
}

/* ---- Start ---- */

static void before_fork(void) { forks++; }

static void in_child(void) {
  own_pid = forks;
  strike_victim();
}

static int find_library(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  if (!strstr(object->dlpi_name, "/libbsp.so")) return 0;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++)
    if (part->p_type == PT_LOAD && part->p_flags & PF_X) {
      library_code.start = object->dlpi_addr + part->p_vaddr;
      library_code.size = part->p_memsz;
    }
  return 1;
}

static void read_plan(const char *text) {
  plan.persists = sscanf(text, "exhaustion %ld", &plan.allocation) == 1;
  require(plan.persists || sscanf(text, "allocation %ld", &plan.allocation) == 1 ||
              sscanf(text, "kill %d %ld", &plan.victim, &plan.microseconds) == 2 ||
              sscanf(text, "space %ld", &plan.space) == 1 ||
              sscanf(text, "files %ld", &plan.files) == 1 ||
              sscanf(text, "deny %31s %d", plan.denied, &plan.victim) == 2,
          "SABOTAGE");
}

static __attribute__((constructor)) void start(void) {
  const char *text = getenv("SABOTAGE"), *rank = getenv("PMI_RANK");
  if (!text || !dl_iterate_phdr(find_library, NULL)) return;
  read_plan(text);
  if (!strcmp(plan.denied, "undumpable")) drop_capabilities();
  if (!rank) rank = getenv("PMIX_RANK");
  if (rank)
    own_pid = (int)strtol(rank, NULL, 10);
  else
    pthread_atfork(before_fork, NULL, in_child);
}
