/* All that differs when the library runs under SimGrid's SMPI. Its sources are compiled unchanged,
 * and the linker puts each function STAND_IN(f) here in the place of f.
 *
 * SMPI runs all ranks in one OS process and one thread, each with its own copy of the globals, and
 * its clock moves only in MPI calls and sleeps. */
#include "mpi_backend/cores.h"
#include "mpi_backend/team.h"
#include "support/clock.h"

#include <limits.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*): the linker's and the compiler's names */
#define STAND_IN(type, name, ...)                                                                  \
  type __real_##name(__VA_ARGS__);                                                                 \
  type __wrap_##name(__VA_ARGS__);                                                                 \
  type __wrap_##name(__VA_ARGS__)
#define REAL(name) __real_##name

/* ---- The library's own work takes time, by this tariff in nanoseconds. ---- */

static const double BASIC_BLOCK = 0.5, COPIED_BYTE = 0.1, LINE_TRANSFER = 200, NEIGHBOUR = 30;

static double debt;
double REAL(MPI_Wtime)(void);

/* Events of one instant are simulated in one go, so sleeps end on a grid. Returns their length. */
static double sleep_about(double nanoseconds) {
  const double GRID = 100;
  double time = REAL(MPI_Wtime)() * 1e9;
  double length = GRID * ceil((time + nanoseconds) / GRID) - time;
  sleep_for((uint64_t)llround(length));
  return length;
}

static void pay(double least) {
  if (debt >= least) debt -= sleep_about(debt);
}

void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void) { debt += BASIC_BLOCK; }
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl*) */

STAND_IN(void *, memcpy, void *to, const void *from, size_t nbytes) {
  debt += COPIED_BYTE * (double)nbytes;
  return REAL(memcpy)(to, from, nbytes);
}

STAND_IN(void, bspi_overwrite, char *to, const char *from, size_t nbytes) {
  __wrap_memcpy(to, from, nbytes);
}

STAND_IN(const delivery *, bspi_exchange, lane *route, vote mine) {
  const team *members = route->members;
  if (members->uses_channel && members->here.count > 1)
    debt += LINE_TRANSFER + NEIGHBOUR * (members->here.count - 1);
  pay(1);
  return REAL(bspi_exchange)(route, mine);
}

/* Every payment is an event to simulate, so small debts wait. */
STAND_IN(int, MPI_Isend, const void *bytes, int count, MPI_Datatype type, int receiver, int tag,
         MPI_Comm comm, MPI_Request *request) {
  pay(200);
  return REAL(MPI_Isend)(bytes, count, type, receiver, tag, comm, request);
}

STAND_IN(double, MPI_Wtime, void) {
  pay(1);
  return REAL(MPI_Wtime)();
}

/* ---- Waiting lets the others run. ---- */

STAND_IN(int, MPI_Test, MPI_Request *request, int *done, MPI_Status *status) {
  *done = true;
  return MPI_Wait(request, status);
}

/* For shared memory: look again after 50 ns, or after 2% of the wait so far. */
STAND_IN(void, bspi_yield_or_sleep, const wait_style *style, patience *waited) {
  (void)style;
  if (!waited->since) waited->since = now();
  debt = 0; /* spinning is no work */
  sleep_about(50 + (double)(now() - waited->since) / 50);
}

/* ---- Setting up. SMPI's nonblocking collectives send p² messages at once. ---- */

STAND_IN(int, MPI_Iallreduce, const void *mine, void *all, int count, MPI_Datatype type, MPI_Op op,
         MPI_Comm comm, MPI_Request *request) {
  *request = MPI_REQUEST_NULL;
  return MPI_Allreduce(mine, all, count, type, op, comm);
}

STAND_IN(int, MPI_Iallgather, const void *mine, int count, MPI_Datatype type, void *all,
         int each_count, MPI_Datatype each_type, MPI_Comm comm, MPI_Request *request) {
  *request = MPI_REQUEST_NULL;
  return MPI_Allgather(mine, count, type, all, each_count, each_type, comm);
}

STAND_IN(int, MPI_Comm_idup, MPI_Comm comm, MPI_Comm *copy, MPI_Request *request) {
  *request = MPI_REQUEST_NULL;
  return MPI_Comm_dup(comm, copy);
}

/* SMPI's own gives the status 0. */
STAND_IN(int, MPI_Abort, MPI_Comm comm, int status) {
  (void)comm;
  _exit(status);
}

/* ---- Each rank has a core, but no process, of its own. ---- */

STAND_IN(core_share, bspi_core_share, void) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return (core_share){.machine = (uint64_t)rank, .count = 1};
}

STAND_IN(int, bspi_quota_cores, void) { return INT_MAX; }

STAND_IN(void, bspi_place_process, const team *members) { (void)members; }

STAND_IN(pid_t, smpi_getpid, void) { return (pid_t)syscall(SYS_getpid); }

STAND_IN(int, on_exit, void (*handler)(int, void *), void *argument) {
  (void)handler, (void)argument;
  return 0;
}

/* ---- One process may not have the mappings of 1,024, so a host's file is a piece of memory. ----
 */

static const size_t ROOM_FOR_BLOCK = (size_t)16 << 20, ROOM_FOR_HOST = (size_t)256 << 30;
static char *host_memory;

STAND_IN(int, MPI_Init, int *argc, char ***argv) {
  REAL(MPI_Init)(argc, argv);
  MPI_Comm neighbours;
  int seat;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours);
  MPI_Comm_rank(neighbours, &seat);
  if (seat == 0)
    host_memory = mmap(NULL, ROOM_FOR_HOST, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  MPI_Bcast(&host_memory, sizeof host_memory, MPI_BYTE, 0, neighbours);
  return MPI_Comm_free(&neighbours);
}

static bool is_shared(const void *address) {
  return (uintptr_t)address - (uintptr_t)host_memory < ROOM_FOR_HOST;
}

STAND_IN(void *, mmap, void *hint, size_t length, int access, int flags, int file, off_t offset) {
  if (!(flags & MAP_SHARED)) return REAL(mmap)(hint, length, access, flags, file, offset);
  size_t start = (size_t)offset / MAX_TABLE_BYTES * ROOM_FOR_BLOCK;
  return length <= ROOM_FOR_BLOCK && start < ROOM_FOR_HOST ? host_memory + start : MAP_FAILED;
}

STAND_IN(void *, mremap, void *address, size_t length, size_t new_length, int flags) {
  if (!is_shared(address)) return REAL(mremap)(address, length, new_length, flags);
  return new_length <= ROOM_FOR_BLOCK ? address : MAP_FAILED;
}

STAND_IN(int, munmap, void *address, size_t length) {
  return is_shared(address) ? 0 : REAL(munmap)(address, length);
}
