/* Superstep: the BSPlib interface of Hill and others (1998), with the names that the Oxford
 * toolset, BSPonMPI and MulticoreBSP added to it. Sizes and offsets count bytes. */
#ifndef SUPERSTEP_BSP_H
#define SUPERSTEP_BSP_H

/* Existing programs count on bsp.h for these. */
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define BSPX_VERSION_MAJOR 0
#define BSPX_VERSION_MINOR 1
#define BSPX_VERSION_PATCH 0
#define BSPX_QUOTE(text) #text
#define BSPX_DOTTED(major, minor, patch)                                                           \
  BSPX_QUOTE(major) "." BSPX_QUOTE(minor) "." BSPX_QUOTE(patch)
#define BSPX_VERSION BSPX_DOTTED(BSPX_VERSION_MAJOR, BSPX_VERSION_MINOR, BSPX_VERSION_PATCH)

/* With this header there is nothing for bspx-prelude.h to do. */
#ifdef BSPX_SIZED
#undef BSPX_SIZED
#define BSPX_SIZED(plain, narrow, wide) plain
#undef bsp_set_tagsize
#undef bsp_qsize
#undef bsp_get_tag
#undef bsp_hpmove
#endif

/* Errors name the caller's line by its return address, which a tail call or two merged calls
 * would falsify. GCC is told so by flags. */
#ifdef __clang__
#define BSPX_CALL __attribute__((visibility("default"), nomerge, not_tail_called))
#else
#define BSPX_CALL __attribute__((visibility("default"), noplt))
#endif

#ifdef MCBSP_COMPATIBILITY_MODE
typedef int bsp_size_t;
#else
typedef size_t bsp_size_t;
#endif

#if defined BSPX_MCBSP && !defined MCBSP_COMPATIBILITY_MODE
typedef unsigned bsp_pid_t;
typedef unsigned bsp_nprocs_t;
#else
typedef int bsp_pid_t;
typedef int bsp_nprocs_t;
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Sections */
BSPX_CALL void bsp_init(void (*spmd)(void), int argc, char **argv);
BSPX_CALL void bsp_begin(bsp_pid_t nprocs);
BSPX_CALL void bsp_end(void);
BSPX_CALL void bsp_abort(const char *format, ...) __attribute__((noreturn));
BSPX_CALL bsp_pid_t bsp_nprocs(void);
BSPX_CALL bsp_pid_t bsp_pid(void);
BSPX_CALL double bsp_time(void);
BSPX_CALL void bsp_sync(void);

/* Remote memory. The other process's area is named by the local address that was registered
 * with it. */
BSPX_CALL void bsp_push_reg(const void *area, size_t nbytes);
BSPX_CALL void bsp_pop_reg(const void *area);
BSPX_CALL void bsp_put(bsp_pid_t pid, const void *src, const void *area, size_t offset,
                       size_t nbytes);
BSPX_CALL void bsp_get(bsp_pid_t pid, const void *area, size_t offset, void *dst, size_t nbytes);
BSPX_CALL void bsp_hpput(bsp_pid_t pid, const void *src, const void *area, size_t offset,
                         size_t nbytes);
BSPX_CALL void bsp_hpget(bsp_pid_t pid, const void *area, size_t offset, void *dst, size_t nbytes);

/* Messages */
BSPX_CALL void bsp_set_tagsize(int *tag_nbytes);
BSPX_CALL void bsp_send(bsp_pid_t pid, const void *tag, const void *payload, size_t nbytes);
BSPX_CALL void bsp_qsize(int *messages, int *payload_nbytes);
BSPX_CALL void bsp_get_tag(int *payload_nbytes, void *tag);
BSPX_CALL void bsp_move(void *payload, size_t max_nbytes);
BSPX_CALL ptrdiff_t bsp_hpmove(void **tag, void **payload);

/* Oxford */
BSPX_CALL double bsp_dtime(void);
BSPX_CALL double bsp_cputime(void);
/* From what `bspprobe --save` measured. A transfer of n words of 32 bits costs
 * (n + bsp_nhalf()) bsp_g() flops. */
BSPX_CALL double bsp_s(void); /* flop/s */
BSPX_CALL double bsp_l(void); /* flops */
BSPX_CALL double bsp_g(void); /* flops a word */
BSPX_CALL int bsp_nhalf(void);
#define bsp_pushregister bsp_push_reg
#define bsp_popregister bsp_pop_reg
#define bsp_set_tag_size bsp_set_tagsize
#define bsp_bsmp_info bsp_qsize

/* BSPonMPI and MulticoreBSP */
BSPX_CALL void bsp_vabort(const char *format, va_list arguments) __attribute__((noreturn));
#define bsp_abort_va bsp_vabort
BSPX_CALL void bsp_hpsend(bsp_pid_t pid, const void *tag, const void *payload, size_t nbytes);
BSPX_CALL void bsp_direct_get(bsp_pid_t pid, const void *area, size_t offset, void *dst,
                              size_t nbytes);

/* The dialects disagree on the type of a count, so the three calls that take pointers to counts
 * are macros that pass each pointer's type along. */
enum { BSPX_COUNT_INT = 1, BSPX_COUNT_UNSIGNED, BSPX_COUNT_64, BSPX_COUNT_UNTYPED };
BSPX_CALL void bspx_set_tagsize_typed(void *tag_nbytes, int type);
BSPX_CALL void bspx_qsize_typed(void *messages, int messages_type, void *payload_nbytes,
                                int payload_type);
BSPX_CALL void bspx_get_tag_typed(void *payload_nbytes, int type, void *tag);
BSPX_CALL int bspx_hpmove_int(void **tag, void **payload);

#ifdef __cplusplus
}

extern "C++" {
template <typename Count> struct bspx_count_type {
  typedef char code[sizeof(Count) == 8     ? BSPX_COUNT_64
                    : sizeof(Count) != 4   ? -1 /* a count is an int, unsigned, long or size_t */
                    : Count(-1) > Count(0) ? BSPX_COUNT_UNSIGNED
                                           : BSPX_COUNT_INT];
};
template <typename Count> typename bspx_count_type<Count>::code &bspx_count_code(Count *);
char (&bspx_count_code(const void *))[BSPX_COUNT_UNTYPED];
}
#define BSPX_COUNT_TYPE(count) static_cast<int>(sizeof bspx_count_code(count))
#else
/* clang-format off */
#define BSPX_COUNT_TYPE(count)                                                                     \
  (__extension__ _Generic((count), int *: BSPX_COUNT_INT, unsigned *: BSPX_COUNT_UNSIGNED,         \
                          long *: BSPX_COUNT_64, unsigned long *: BSPX_COUNT_64,                   \
                          long long *: BSPX_COUNT_64, unsigned long long *: BSPX_COUNT_64,         \
                          void *: BSPX_COUNT_UNTYPED, int: BSPX_COUNT_UNTYPED))
/* clang-format on */
#endif

#define bsp_set_tagsize(tag_nbytes) bspx_set_tagsize_typed(tag_nbytes, BSPX_COUNT_TYPE(tag_nbytes))
#define bsp_qsize(messages, payload_nbytes)                                                        \
  bspx_qsize_typed(messages, BSPX_COUNT_TYPE(messages), payload_nbytes,                            \
                   BSPX_COUNT_TYPE(payload_nbytes))
#define bsp_get_tag(payload_nbytes, tag)                                                           \
  bspx_get_tag_typed(payload_nbytes, BSPX_COUNT_TYPE(payload_nbytes), tag)
#ifdef MCBSP_COMPATIBILITY_MODE
#define bsp_hpmove bspx_hpmove_int
#endif

#endif
