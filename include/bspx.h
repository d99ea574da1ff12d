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

/* bsp_begin for a program that has called MPI_Init: the section's processes are the ranks of the
 * MPI communicator `comm`, and bsp_end returns on all of them. */
#define bspx_begin_comm(comm) bspx_begin_fortran_comm(MPI_Comm_c2f(comm))
BSPX_CALL void bspx_begin_fortran_comm(int handle);

#ifdef __cplusplus
}
#endif

#endif
