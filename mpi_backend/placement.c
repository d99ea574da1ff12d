#include "mpi_backend/placement.h"

#include "config.h"
#include "support/fail.h"
#include "support/settings.h"

#include <sched.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#ifdef HAVE_HWLOC
#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#endif

static struct {
  const host *here; /* whose processes keep apart; NULL if they do not */
  int claim;        /* -1 if no core is ours */
  bool bound;
  cpu_set_t allowed;
} place = {.claim = -1};

static bool is_taken(int cpu) {
  const host *here = place.here;
  for (int seat = 0; seat < here->count; seat++)
    if (seat != here->seat &&
        atomic_load_explicit(&here->board->notices[seat].cpu, memory_order_relaxed) == 1 + cpu)
      return true;
  return false;
}

static void show_cpu(int cpu) {
  atomic_int *shown = &place.here->board->notices[place.here->seat].cpu;
  if (atomic_load_explicit(shown, memory_order_relaxed) != 1 + cpu)
    atomic_store_explicit(shown, 1 + cpu, memory_order_relaxed);
}

/* The kernel may wake one process on another's CPU, and take a second to part them. So move, but
 * leave the mask wide: the program's threads inherit it, and other jobs need the kernel's help. */
void bspi_keep_apart(void) {
  if (!place.here) return;
  int current = sched_getcpu();
  show_cpu(current);
  cpu_set_t allowed, only;
  if (!is_taken(current) || sched_getaffinity(0, sizeof allowed, &allowed)) return;
  for (int step = 1; step < CPU_SETSIZE; step++) {
    int cpu = (current + step) % CPU_SETSIZE;
    if (!CPU_ISSET((size_t)cpu, &allowed) || is_taken(cpu)) continue;
    show_cpu(cpu);
    CPU_ZERO(&only);
    CPU_SET((size_t)cpu, &only);
    sched_setaffinity(0, sizeof only, &only);
    sched_setaffinity(0, sizeof allowed, &allowed);
    return;
  }
}

#ifdef HAVE_HWLOC
/* Jobs keep off each other's cores through abstract socket names: only one process on a machine
 * can hold a name, and it goes when that process does. Nothing is ever sent. */
static bool claim_cpu(size_t cpu) {
  struct sockaddr_un name = {.sun_family = AF_UNIX};
  snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "superstep-cpu-%zu", cpu);
  place.claim = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (place.claim >= 0 && !bind(place.claim, (struct sockaddr *)&name, sizeof name)) return true;
  if (place.claim >= 0) close(place.claim);
  place.claim = -1;
  return false;
}

/* Takes the first free core in hwloc's order, which keeps a job on cores that share a cache. */
static void bind_to_free_core(void) {
  hwloc_topology_t topology;
  if (hwloc_topology_init(&topology)) return;
  hwloc_obj_t core = NULL;
  bool loaded = !hwloc_topology_load(topology);
  /* Not every system tells which processors form a core. */
  int depth = loaded ? hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE) : 0;
  while (loaded && place.claim < 0 && (core = hwloc_get_next_obj_by_depth(topology, depth, core))) {
    cpu_set_t mask;
    hwloc_cpuset_to_glibc_sched_affinity(topology, core->cpuset, &mask, sizeof mask);
    CPU_AND(&mask, &mask, &place.allowed);
    if (CPU_COUNT(&mask) && claim_cpu((size_t)hwloc_bitmap_first(core->cpuset)))
      place.bound = !sched_setaffinity(0, sizeof mask, &mask);
  }
  hwloc_topology_destroy(topology);
}
#else
static void bind_to_free_core(void) {
  bspi_fail("BSP_BIND=cores needs hwloc, and this Superstep was built without it. The valid values "
            "are: auto, none.");
}
#endif

void bspi_place_process(const team *members) {
  if (members->size == 1 || members->crowded || bspi_settings.bind == BIND_NONE) return;
  if (bspi_settings.bind == BIND_CORES &&
      !sched_getaffinity(0, sizeof place.allowed, &place.allowed))
    bind_to_free_core();
  if (members->here.board) place.here = &members->here;
  bspi_keep_apart();
}

void bspi_unplace_process(void) {
  if (place.bound) sched_setaffinity(0, sizeof place.allowed, &place.allowed);
  if (place.claim >= 0) close(place.claim);
  place.here = NULL;
  place.bound = false;
  place.claim = -1;
}
