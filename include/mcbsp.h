/* MulticoreBSP 1.x's name for bsp.h. Pids and process counts are unsigned, unless
 * MCBSP_COMPATIBILITY_MODE is defined. */
#ifndef SUPERSTEP_MCBSP_H
#define SUPERSTEP_MCBSP_H

#ifndef BSPX_MCBSP
#define BSPX_MCBSP
#endif
#include "bsp.h"

#define MCBSP_PROCESSOR_INDEX_DATATYPE bsp_pid_t
#define MCBSP_NUMMSG_TYPE bsp_nprocs_t
#define MCBSP_BYTESIZE_TYPE bsp_size_t

/* Programs ask this whether bsp_hpsend exists. */
#ifndef MCBSP_ENABLE_HP_DIRECTIVES
#define MCBSP_ENABLE_HP_DIRECTIVES
#endif

#endif
