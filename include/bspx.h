/* Superstep's additions to BSPlib. */
#ifndef SUPERSTEP_BSPX_H
#define SUPERSTEP_BSPX_H

#include "bsp.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the section runs on; inside a group too, this is the whole section's. */
typedef struct {
  const char *host;      /* of process 0 */
  const char *transport; /* the value of BSP_TRANSPORT, or "auto" for a bare start */
  int nprocs, hosts;
  int crowded; /* somewhere there are more processes than cores */
} bspx_machine;
BSPX_CALL bspx_machine bspx_get_machine(void);

/* Names the current superstep in a profile. Does nothing unless BSP_PROFILE is set. */
BSPX_CALL void bspx_label(const char *label);

/* bsp_begin for a program that has called MPI_Init: the section's processes are the ranks of the
 * MPI communicator `comm`, and bsp_end returns on all of them. */
#define bspx_begin_comm(comm) bspx_begin_fortran_comm(MPI_Comm_c2f(comm))
BSPX_CALL void bspx_begin_fortran_comm(int handle);

/* ---- Collectives ----
 * Each ends the superstep as bsp_sync does. It reads `src` at the call, and writes `dst` after the
 * superstep's gets and puts. Neither needs registering, and they may overlap. A buffer that a
 * process does not use may be NULL there. `nbytes` is the size of one process's part. */

BSPX_CALL void bspx_broadcast(int root, const void *src, void *dst, size_t nbytes);
BSPX_CALL void bspx_gather(int root, const void *src, void *dst, size_t nbytes);
BSPX_CALL void bspx_allgather(const void *src, void *dst, size_t nbytes);
BSPX_CALL void bspx_scatter(int root, const void *src, void *dst, size_t nbytes);
BSPX_CALL void bspx_alltoall(const void *src, void *dst, size_t nbytes);

/* Receives parts whose sizes are not known beforehand. Start it as {0}, or with memory from malloc.
 * A call enlarges it when it must. Release `data` with free. */
typedef struct {
  void *data;
  size_t nbytes, capacity;
} bspx_buffer;

/* Parts lie end to end, by pid. `src_sizes` has each one's bytes; `dst_sizes` gets them, unless it
 * is NULL. */
BSPX_CALL void bspx_gatherv(int root, const void *src, size_t nbytes, bspx_buffer *dst,
                            size_t *dst_sizes);
BSPX_CALL void bspx_allgatherv(const void *src, size_t nbytes, bspx_buffer *dst, size_t *dst_sizes);
BSPX_CALL void bspx_scatterv(int root, const void *src, const size_t *src_sizes, bspx_buffer *dst);
BSPX_CALL void bspx_alltoallv(const void *src, const size_t *src_sizes, bspx_buffer *dst,
                              size_t *dst_sizes);

typedef enum {
  BSPX_CHAR = 1,
  BSPX_INT8,
  BSPX_UINT8,
  BSPX_INT16,
  BSPX_UINT16,
  BSPX_INT32,
  BSPX_UINT32,
  BSPX_INT64,
  BSPX_UINT64,
  BSPX_FLOAT,
  BSPX_DOUBLE,
  BSPX_INT = BSPX_INT32,
  BSPX_UNSIGNED = BSPX_UINT32,
  BSPX_LONG = BSPX_INT64,
  BSPX_SIZE = BSPX_UINT64
} bspx_type;

/* AND and OR are && and ||. No value is also a type's, so that swapped arguments are noticed. */
typedef enum {
  BSPX_SUM = 101,
  BSPX_PRODUCT,
  BSPX_MIN,
  BSPX_MAX,
  BSPX_AND,
  BSPX_OR,
  BSPX_BIT_AND,
  BSPX_BIT_OR,
  BSPX_BIT_XOR
} bspx_op;

/* Element by element, over arrays of `count` elements. bspx_exscan leaves out the caller's own, and
 * gives process 0 the operator's identity. */
BSPX_CALL void bspx_reduce(int root, const void *src, void *dst, size_t count, bspx_type type,
                           bspx_op op);
BSPX_CALL void bspx_allreduce(const void *src, void *dst, size_t count, bspx_type type, bspx_op op);
BSPX_CALL void bspx_scan(const void *src, void *dst, size_t count, bspx_type type, bspx_op op);
BSPX_CALL void bspx_exscan(const void *src, void *dst, size_t count, bspx_type type, bspx_op op);

/* An associative operator on `count` elements. `left` comes from the lower pids, and `result`
 * overlaps neither operand. bspx_exscan_with leaves process 0's `dst` as it is. */
typedef void bspx_operator(void *result, const void *left, const void *right, size_t count);

BSPX_CALL void bspx_reduce_with(int root, const void *src, void *dst, size_t count,
                                size_t element_nbytes, bspx_operator *op);
BSPX_CALL void bspx_allreduce_with(const void *src, void *dst, size_t count, size_t element_nbytes,
                                   bspx_operator *op);
BSPX_CALL void bspx_scan_with(const void *src, void *dst, size_t count, size_t element_nbytes,
                              bspx_operator *op);
BSPX_CALL void bspx_exscan_with(const void *src, void *dst, size_t count, size_t element_nbytes,
                                bspx_operator *op);

/* ---- Groups ---- */

/* Makes the processes that pass the same `color` a BSP machine of their own, numbered by `key` and
 * then by pid. Puts and gets land as at a sync. The registrations, the tag size and all messages,
 * unread or just sent, wait for the join. */
BSPX_CALL void bspx_split(int color, int key);
/* Ends the group's last superstep, and returns to the machine that was split. Does not wait for the
 * other groups. */
BSPX_CALL void bspx_join(void);

#ifdef __cplusplus
}
#endif

#endif
