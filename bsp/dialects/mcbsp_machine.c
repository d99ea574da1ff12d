/* mcbsp-affinity.h and mcbsp-profiling.h. */
#include "mpi_backend/backend.h"
#include "support/memory.h"
#include "support/settings.h"

#include <bspx.h>
#include <mcbsp-affinity.h>
#include <mcbsp-profiling.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  size_t *cores, count;
} core_list;

enum mcbsp_affinity_mode MCBSP_DEFAULT_AFFINITY = SCATTER;
enum mcbsp_thread_numbering MCBSP_DEFAULT_THREAD_NUMBERING = CONSECUTIVE;
size_t MCBSP_DEFAULT_THREADS_PER_CORE = 1;

/* What version 1.0 had instead of the setters. */
__attribute__((visibility("default"))) enum mcbsp_affinity_mode MCBSP_AFFINITY;
__attribute__((visibility("default"))) int *MCBSP_MANUAL_AFFINITY;

static size_t available_cores, unused_threads_per_core;
static core_list pinning, reserved;

static size_t *copy_of(const size_t *cores, size_t count) {
  if (!cores || !count) return NULL;
  return memcpy(bspi_allocate(count, sizeof *cores), cores, count * sizeof *cores);
}

static void replace(core_list *list, const size_t *cores, size_t count) {
  free(list->cores);
  *list = (core_list){copy_of(cores, count), count};
}

void mcbsp_set_maximum_threads(size_t count) {
  char number[24];
  snprintf(number, sizeof number, "%zu", smaller(count, MAX_FORKED_PROCESSES));
  setenv("BSP_NPROCS", number, 1);
}

void mcbsp_set_available_cores(size_t count) { available_cores = count; }
void mcbsp_set_threads_per_core(size_t count) { MCBSP_DEFAULT_THREADS_PER_CORE = count; }
void mcbsp_set_unused_threads_per_core(size_t count) { unused_threads_per_core = count; }
void mcbsp_set_affinity_mode(enum mcbsp_affinity_mode mode) { MCBSP_DEFAULT_AFFINITY = mode; }

void mcbsp_set_pinning(const size_t *cores, size_t count) {
  replace(&pinning, cores, count);
  mcbsp_set_affinity_mode(MANUAL);
  mcbsp_set_maximum_threads(count);
}

void mcbsp_set_thread_numbering(enum mcbsp_thread_numbering numbering) {
  MCBSP_DEFAULT_THREAD_NUMBERING = numbering;
}

void mcbsp_set_reserved_cores(const size_t *cores, size_t count) {
  replace(&reserved, cores, count);
}

size_t mcbsp_get_maximum_threads(void) { return (size_t)bspi_job_size(); }

size_t mcbsp_get_available_cores(void) {
  return available_cores ? available_cores : mcbsp_get_maximum_threads();
}

size_t mcbsp_get_threads_per_core(void) { return MCBSP_DEFAULT_THREADS_PER_CORE; }
size_t mcbsp_get_unused_threads_per_core(void) { return unused_threads_per_core; }
enum mcbsp_affinity_mode mcbsp_get_affinity_mode(void) { return MCBSP_DEFAULT_AFFINITY; }
size_t mcbsp_get_reserved_cores_number(void) { return reserved.count; }
size_t *mcbsp_get_pinning(void) { return copy_of(pinning.cores, pinning.count); }
size_t *mcbsp_get_reserved_cores(void) { return copy_of(reserved.cores, reserved.count); }

enum mcbsp_thread_numbering mcbsp_get_thread_numbering(void) {
  return MCBSP_DEFAULT_THREAD_NUMBERING;
}

void mcbsp_profiling_set_description(const char *name) { bspx_label(name); }
