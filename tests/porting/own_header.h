/* Stands for a program's own copy of a MulticoreBSP header: the same symbols and types, for the
 * calls that dialect.c makes. */
#ifndef TESTS_PORTING_OWN_HEADER_H
#define TESTS_PORTING_OWN_HEADER_H

#include <stddef.h>

#ifdef MCBSP_COMPATIBILITY_MODE
#define MCBSP_NUMMSG_TYPE int
#define MCBSP_BYTESIZE_TYPE int
#else
#define MCBSP_NUMMSG_TYPE unsigned
#define MCBSP_BYTESIZE_TYPE size_t
#endif

#ifdef VERSION_2
#define bsp_begin mcbsp_debug_begin
#define bsp_end mcbsp_profile_end
#define bsp_abort mcbsp_perf_abort
#define bsp_nprocs mcbsp_perf_nprocs
#define bsp_pid mcbsp_perf_pid
#define bsp_sync mcbsp_perf_sync
#endif

void bsp_begin(MCBSP_NUMMSG_TYPE nprocs);
void bsp_end(void);
void bsp_abort(const char *format, ...);
MCBSP_NUMMSG_TYPE bsp_nprocs(void);
MCBSP_NUMMSG_TYPE bsp_pid(void);
void bsp_sync(void);
void bsp_push_reg(void *area, MCBSP_BYTESIZE_TYPE nbytes);
void bsp_put(MCBSP_NUMMSG_TYPE pid, const void *src, void *area, MCBSP_BYTESIZE_TYPE offset,
             MCBSP_BYTESIZE_TYPE nbytes);
void bsp_set_tagsize(MCBSP_BYTESIZE_TYPE *nbytes);
void bsp_send(MCBSP_NUMMSG_TYPE pid, const void *tag, const void *payload,
              MCBSP_BYTESIZE_TYPE nbytes);
void bsp_qsize(MCBSP_NUMMSG_TYPE *messages, MCBSP_BYTESIZE_TYPE *nbytes);
void bsp_get_tag(MCBSP_BYTESIZE_TYPE *nbytes, void *tag);
void bsp_move(void *payload, MCBSP_BYTESIZE_TYPE nbytes);
MCBSP_BYTESIZE_TYPE bsp_hpmove(void **tag, void **payload);

#endif
