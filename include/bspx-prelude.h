/* bspcc reads this before every source file, for programs that carry their own copy of MulticoreBSP
 * 1.x's mcbsp.h. That header gives one name to a call whether its sizes are int or size_t, so the
 * library could not know how wide a count is. These macros expand after the copy has defined
 * MCBSP_BYTESIZE_TYPE, and pick a symbol of that width. Without such a copy they change nothing. */
#ifndef SUPERSTEP_BSPX_PRELUDE_H
#define SUPERSTEP_BSPX_PRELUDE_H
#pragma GCC system_header

#define BSPX_FOR_MCBSP_BYTESIZE_TYPE(plain, narrow, wide) plain
#define BSPX_FOR_int(plain, narrow, wide) narrow
#define BSPX_FOR_size_t(plain, narrow, wide) wide
#define BSPX_PASTE(type) BSPX_FOR_##type
#define BSPX_FOR(type) BSPX_PASTE(type)
#define BSPX_SIZED(plain, narrow, wide) BSPX_FOR(MCBSP_BYTESIZE_TYPE)(plain, narrow, wide)

#define bsp_push_reg BSPX_SIZED(bsp_push_reg, bspx_int_push_reg, mcbsp_perf_push_reg)
#define bsp_put BSPX_SIZED(bsp_put, bspx_int_put, mcbsp_perf_put)
#define bsp_get BSPX_SIZED(bsp_get, bspx_int_get, mcbsp_perf_get)
#define bsp_hpput BSPX_SIZED(bsp_hpput, bspx_int_hpput, mcbsp_perf_hpput)
#define bsp_hpget BSPX_SIZED(bsp_hpget, bspx_int_hpget, mcbsp_perf_hpget)
#define bsp_direct_get BSPX_SIZED(bsp_direct_get, bspx_int_direct_get, mcbsp_perf_direct_get)
#define bsp_send BSPX_SIZED(bsp_send, bspx_int_send, mcbsp_perf_send)
#define bsp_hpsend BSPX_SIZED(bsp_hpsend, bspx_int_hpsend, mcbsp_perf_hpsend)
#define bsp_move BSPX_SIZED(bsp_move, bspx_int_move, mcbsp_perf_move)
#define bsp_set_tagsize BSPX_SIZED(bsp_set_tagsize, bspx_int_set_tagsize, mcbsp_perf_set_tagsize)
#define bsp_qsize BSPX_SIZED(bsp_qsize, bspx_int_qsize, mcbsp_perf_qsize)
#define bsp_get_tag BSPX_SIZED(bsp_get_tag, bspx_int_get_tag, mcbsp_perf_get_tag)
#define bsp_hpmove BSPX_SIZED(bsp_hpmove, bspx_int_hpmove, mcbsp_perf_hpmove)

#endif
