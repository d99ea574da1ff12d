/* MulticoreBSP's description of the machine. mcbsp_set_maximum_threads sets what bsp_nprocs reports
 * before a bare section. The other values are only kept for the getters: Superstep places
 * processes as BSP_BIND says. */
#ifndef SUPERSTEP_MCBSP_AFFINITY_H
#define SUPERSTEP_MCBSP_AFFINITY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum mcbsp_affinity_mode { SCATTER, COMPACT, MANUAL };
enum mcbsp_thread_numbering { CONSECUTIVE, WRAPPED };

extern enum mcbsp_affinity_mode MCBSP_DEFAULT_AFFINITY;
extern enum mcbsp_thread_numbering MCBSP_DEFAULT_THREAD_NUMBERING;
extern size_t MCBSP_DEFAULT_THREADS_PER_CORE;

void mcbsp_set_maximum_threads(size_t count);
void mcbsp_set_available_cores(size_t count);
void mcbsp_set_threads_per_core(size_t count);
void mcbsp_set_unused_threads_per_core(size_t count);
void mcbsp_set_affinity_mode(enum mcbsp_affinity_mode mode);
void mcbsp_set_thread_numbering(enum mcbsp_thread_numbering numbering);
void mcbsp_set_pinning(const size_t *cores, size_t count);
void mcbsp_set_reserved_cores(const size_t *cores, size_t count);

size_t mcbsp_get_maximum_threads(void);
size_t mcbsp_get_available_cores(void);
size_t mcbsp_get_threads_per_core(void);
size_t mcbsp_get_unused_threads_per_core(void);
enum mcbsp_affinity_mode mcbsp_get_affinity_mode(void);
enum mcbsp_thread_numbering mcbsp_get_thread_numbering(void);
size_t mcbsp_get_reserved_cores_number(void);
/* Copies, to be released with free; NULL if none were set. */
size_t *mcbsp_get_pinning(void);
size_t *mcbsp_get_reserved_cores(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
