#include "mpi_backend/ranks.h"

#include "mpi_backend/launcher.h"
#include "mpi_backend/sentinel.h"
#include "support/clock.h"
#include "support/fail.h"
#include "support/memory.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
  bool started_by_us, watched;
  void (*before_finalize)(void);
  bool has_comm, spans_hosts;
  MPI_Comm comm;
  MPI_Comm farewell; /* of all ranks, where only communicators of the program's have had sections */
  int host;
} job = {.farewell = MPI_COMM_NULL};

static bool mpi_has_started(void) {
  int started;
  MPI_Initialized(&started);
  return started;
}

bool bspi_mpi_is_running(void) {
  int finished;
  MPI_Finalized(&finished);
  return mpi_has_started() && !finished;
}

bool bspi_job_has_own_mpi(void) { return mpi_has_started() && !job.started_by_us; }

bool bspi_job_awaits_us(void) { return bspi_find_launcher() && !mpi_has_started(); }

static world ask_mpi(void) {
  world answer;
  MPI_Comm_rank(MPI_COMM_WORLD, &answer.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &answer.size);
  return answer;
}

static void start_mpi(void) {
  if (mpi_has_started()) return;
  int provided;
  job.started_by_us = true;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
}

world bspi_world(void) {
  const launcher *starter = bspi_find_launcher();
  if (!bspi_mpi_is_running() && starter->size) return (world){starter->rank, starter->size};
  start_mpi();
  return bspi_mpi_is_running() ? ask_mpi() : (world){starter->rank, 1};
}

int bspi_rank_so_far(void) {
  const launcher *starter = bspi_find_launcher();
  if (starter) return starter->rank;
  return bspi_mpi_is_running() ? ask_mpi().rank : 0;
}

/* Under another MPI's launcher, each process believes that it is alone. */
static void check_launcher(void) {
  const launcher *starter = bspi_find_launcher();
  if (!starter || ask_mpi().size > 1 || (starter->size <= 1 && starter->rank == 0)) return;
  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  int length;
  MPI_Get_library_version(version, &length);
  bspi_fail("this is the wrong launcher: %s started the program, but its MPI (%.*s) sees only one "
            "process. Use bsprun, or that MPI's own mpiexec; srun may need --mpi=pmi2 or "
            "--mpi=pmix.",
            starter->name, (int)strcspn(version, ",\n"), version);
}

/* MPICH before 4.1 often hangs in MPI_Finalize over TCP, unless all ranks have fallen silent.
 * UCX_TLS can make it use TCP inside a host too. */
static void let_network_settle(void) {
#if defined MPICH_NUMVERSION && MPICH_NUMVERSION < 40100000
  if (!job.spans_hosts && !getenv("UCX_TLS")) return;
  /* Ranks that have had no section do not come here, so a barrier needs one that took them all. */
  MPI_Comm all = job.has_comm ? job.comm : job.farewell;
  MPI_Request request = MPI_REQUEST_NULL;
  if (all != MPI_COMM_NULL) MPI_Ibarrier(all, &request);
  bspi_await_requests(&request, 1, 0);
  sleep_for(100 * MILLISECOND);
#endif
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF before it does anything else. */
static int on_finalize(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)value, (void)extra;
  job.before_finalize();
  bspi_dismiss_sentinel();
  let_network_settle();
  if (job.farewell != MPI_COMM_NULL) MPI_Comm_free(&job.farewell);
  if (!job.has_comm) return MPI_SUCCESS;
  job.has_comm = false;
  return MPI_Comm_free(&job.comm);
}

void bspi_job_start(void (*before_finalize)(void)) {
  start_mpi();
  if (!bspi_mpi_is_running())
    bspi_fail("the program has already called MPI_Finalize. Call it after the last bsp_end.");
  if (job.watched) return;
  job.watched = true;
  check_launcher();
  job.before_finalize = before_finalize;
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  MPI_Comm_free_keyval(&key);
  if (!bspi_find_launcher()) return;
  /* A rank must not outlive its launcher. Where Yama limits who may read our memory, let the
   * launcher's other children do so. */
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_PTRACER, getppid());
  if (job.started_by_us) bspi_post_sentinel(ask_mpi().rank);
}

void bspi_job_finish(void) {
  if (bspi_mpi_is_running()) MPI_Finalize();
}

void bspi_await_requests(MPI_Request *requests, size_t count, unsigned spins) {
  /* A test takes as long as some eight looks at a flag. */
  wait_style style = {.spins = spins / 8};
  for (size_t i = 0; i < count; i++) {
    int done;
    for (patience waited = {0}; MPI_Test(&requests[i], &done, MPI_STATUS_IGNORE), !done;)
      be_patient(&style, &waited);
  }
}

void bspi_keep_mpi_moving(void) {
  int found;
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, job.has_comm ? job.comm : MPI_COMM_WORLD, &found,
             MPI_STATUS_IGNORE);
}

MPI_Comm bspi_duplicate(MPI_Comm comm) {
  MPI_Comm copy;
  MPI_Request request;
  MPI_Comm_idup(comm, &copy, &request);
  bspi_await_requests(&request, 1, 0);
  /* The program may have asked for error codes, which we do not look at. */
  MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
  return copy;
}

MPI_Comm bspi_communicator_within(MPI_Comm comm, const int *ranks, int size) {
  MPI_Group everybody, chosen;
  MPI_Comm within;
  MPI_Comm_group(comm, &everybody);
  MPI_Group_incl(everybody, size, ranks, &chosen);
  MPI_Comm_create_group(comm, chosen, TEAM_CREATION_TAG, &within);
  MPI_Group_free(&chosen);
  MPI_Group_free(&everybody);
  return within;
}

static int lowest_rank_on_host(MPI_Comm comm) {
  MPI_Comm local;
  MPI_Group local_group, group;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &local);
  MPI_Comm_group(local, &local_group);
  MPI_Comm_group(comm, &group);
  int first = 0, lowest, size, local_size;
  MPI_Group_translate_ranks(local_group, 1, &first, group, &lowest);
  MPI_Group_size(group, &size);
  MPI_Group_size(local_group, &local_size);
  job.spans_hosts |= local_size < size;
  MPI_Group_free(&group);
  MPI_Group_free(&local_group);
  MPI_Comm_free(&local);
  return lowest;
}

int bspi_survey_communicator(MPI_Comm comm) {
  int likeness;
  MPI_Comm_compare(comm, MPI_COMM_WORLD, &likeness);
  if (likeness != MPI_UNEQUAL && !job.has_comm && job.farewell == MPI_COMM_NULL)
    job.farewell = bspi_duplicate(comm);
  return lowest_rank_on_host(comm);
}

MPI_Comm bspi_job_communicator(void) {
  if (!job.has_comm) {
    job.comm = bspi_duplicate(MPI_COMM_WORLD);
    job.host = lowest_rank_on_host(job.comm);
    job.has_comm = true;
  }
  return job.comm;
}

int bspi_job_host(void) {
  bspi_job_communicator();
  return job.host;
}

void bspi_job_broadcast(void *bytes, size_t nbytes) {
  enum { PIECE_BYTES = 1 << 30 };
  for (size_t offset = 0; offset < nbytes; offset += PIECE_BYTES) {
    MPI_Request request;
    MPI_Ibcast((char *)bytes + offset, (int)smaller(nbytes - offset, PIECE_BYTES), MPI_BYTE, 0,
               bspi_job_communicator(), &request);
    bspi_await_requests(&request, 1, 0);
  }
}

bool bspi_job_any(bool condition) {
  int any = condition;
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_LOR, bspi_job_communicator(), &request);
  bspi_await_requests(&request, 1, 0);
  return any;
}

/* A launcher drops what it has not yet read from our pipes when the job aborts. */
static void wait_until_read(int descriptor, uint64_t deadline) {
  struct stat about;
  if (fstat(descriptor, &about) || !S_ISFIFO(about.st_mode)) return;
  int unread;
  while (!ioctl(descriptor, FIONREAD, &unread) && unread > 0 && now() < deadline)
    sleep_for(200 * MICROSECOND);
}

void bspi_take_leave_of_launcher(void) {
  bspi_dismiss_sentinel();
  uint64_t deadline = now() + SECOND;
  wait_until_read(STDOUT_FILENO, deadline);
  wait_until_read(STDERR_FILENO, deadline);
}

void bspi_abort_ranks(int status) {
  bspi_take_leave_of_launcher();
  /* The cause has been named, and MPI's own notice would bury it. */
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  /* The others may be waiting in MPI_Init, which need not notice that we have gone. */
  signal(SIGALRM, SIG_DFL);
  alarm(3);
  start_mpi();
  if (bspi_mpi_is_running()) MPI_Abort(MPI_COMM_WORLD, status);
  _exit(status);
}
