/* Superstep's additions to BSPlib. */
#ifndef SUPERSTEP_BSPX_H
#define SUPERSTEP_BSPX_H

#include "bsp.h"

#ifdef __cplusplus
extern "C" {
#endif

/* bsp_begin for a program that has called MPI_Init: the section's processes are the ranks of the
 * MPI communicator `comm`, and bsp_end returns on all of them. */
#define bspx_begin_comm(comm) bspx_begin_fortran_comm(MPI_Comm_c2f(comm))
BSPX_CALL void bspx_begin_fortran_comm(int handle);

#ifdef __cplusplus
}
#endif

#endif
