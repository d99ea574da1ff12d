/* The collectives of the Oxford toolset's level 1. Each ends the superstep as bsp_sync does, and no
 * buffer needs registering. A program may define functions of these names itself. */
#ifndef SUPERSTEP_BSP_LEVEL1_H
#define SUPERSTEP_BSP_LEVEL1_H

#include "bsp.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `nbytes` is the size of one process's part. */
BSPX_CALL void bsp_bcast(int root, void *src, void *dst, int nbytes);
BSPX_CALL void bsp_gather(int root, void *src, void *dst, int nbytes);
BSPX_CALL void bsp_scatter(int root, void *src, void *dst, int nbytes);

/* The operator is `void op(T *result, T *left, T *right, int *nbytes)` for any T, and needs no
 * cast. It must be associative. `left` comes from the lower pids, and `result` is neither operand.
 * A fold gives all processes the result, and a scan includes the caller's own operand. */
#pragma GCC diagnostic push
#ifndef __cplusplus
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#endif
typedef void bspx_any_function();
#pragma GCC diagnostic pop
BSPX_CALL void bsp_fold(bspx_any_function *op, void *src, void *dst, int nbytes);
BSPX_CALL void bsp_scan(bspx_any_function *op, void *src, void *dst, int nbytes);
/* In C++ and C23, () means no parameters. */
#if defined __cplusplus || (defined __STDC_VERSION__ && __STDC_VERSION__ > 201710L)
#define bsp_fold(op, src, dst, nbytes) bsp_fold((bspx_any_function *)(op), src, dst, nbytes)
#define bsp_scan(op, src, dst, nbytes) bsp_scan((bspx_any_function *)(op), src, dst, nbytes)
#endif

/* Over all processes, or with _prefix over those up to and including the caller. */
BSPX_CALL int bsp_sumI(int value);
BSPX_CALL int bsp_sumI_prefix(int value);
BSPX_CALL int bsp_productI(int value);
BSPX_CALL int bsp_productI_prefix(int value);
BSPX_CALL int bsp_minI(int value);
BSPX_CALL int bsp_minI_prefix(int value);
BSPX_CALL int bsp_maxI(int value);
BSPX_CALL int bsp_maxI_prefix(int value);
BSPX_CALL float bsp_sumR(float value);
BSPX_CALL float bsp_sumR_prefix(float value);
BSPX_CALL float bsp_productR(float value);
BSPX_CALL float bsp_productR_prefix(float value);
BSPX_CALL float bsp_minR(float value);
BSPX_CALL float bsp_minR_prefix(float value);
BSPX_CALL float bsp_maxR(float value);
BSPX_CALL float bsp_maxR_prefix(float value);
BSPX_CALL double bsp_sumD(double value);
BSPX_CALL double bsp_sumD_prefix(double value);
BSPX_CALL double bsp_productD(double value);
BSPX_CALL double bsp_productD_prefix(double value);
BSPX_CALL double bsp_minD(double value);
BSPX_CALL double bsp_minD_prefix(double value);
BSPX_CALL double bsp_maxD(double value);
BSPX_CALL double bsp_maxD_prefix(double value);
BSPX_CALL int bsp_all(int value);
BSPX_CALL int bsp_all_prefix(int value);
BSPX_CALL int bsp_any(int value);
BSPX_CALL int bsp_any_prefix(int value);

/* Whether the value is the same on all processes. */
BSPX_CALL int bsp_constantI(int value);

/* Process s gets the value that has s others before it. */
BSPX_CALL int bsp_sortI(int value);
BSPX_CALL float bsp_sortR(float value);
BSPX_CALL double bsp_sortD(double value);
BSPX_CALL char bsp_sortC(char value);

#ifdef __cplusplus
}
#endif

#endif
