/* MulticoreBSP's labels for supersteps. */
#ifndef SUPERSTEP_MCBSP_PROFILING_H
#define SUPERSTEP_MCBSP_PROFILING_H

#ifdef __cplusplus
extern "C" {
#endif

/* The same as bspx_label. */
__attribute__((visibility("default"))) void mcbsp_profiling_set_description(const char *name);

#ifdef __cplusplus
}
#endif

#endif
