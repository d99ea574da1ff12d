/* The symbols that a program's own copy of a MulticoreBSP header refers to: those of version 2.x,
 * and those that bspx-prelude.h picks for version 1.x.
 *
 * Each is a tail call, so that errors name the line of its caller. */
#ifdef __clang__
#define not_tail_called /* as bsp.h would have it */
#else
#pragma GCC optimize("O2", "optimize-sibling-calls")
#endif

#include <bsp.h>

#define EXPORTED __attribute__((visibility("default")))

/* Version 2.x has three builds, which are all the checked one here. */
#define VERSION_2(result, call, parameters)                                                        \
  EXPORTED result mcbsp_perf_##call parameters;                                                    \
  EXPORTED result mcbsp_debug_##call parameters __attribute__((alias("mcbsp_perf_" #call)));       \
  EXPORTED result mcbsp_profile_##call parameters __attribute__((alias("mcbsp_perf_" #call)));     \
  result mcbsp_perf_##call parameters

/* An int leaves the upper half of its register undefined, so it cannot be taken for a size_t. */
#define WITH_INTS(result, call, parameters)                                                        \
  EXPORTED result bspx_int_##call parameters;                                                      \
  result bspx_int_##call parameters

#define PUT(version, call, size_type)                                                              \
  version(void, call,                                                                              \
          (int pid, const void *src, void *area, size_type offset, size_type nbytes)) {            \
    bsp_##call(pid, src, area, (size_t)offset, (size_t)nbytes);                                    \
  }
#define GET(version, call, size_type)                                                              \
  version(void, call,                                                                              \
          (int pid, const void *area, size_type offset, void *dst, size_type nbytes)) {            \
    bsp_##call(pid, area, (size_t)offset, dst, (size_t)nbytes);                                    \
  }
#define SEND(version, call, size_type)                                                             \
  version(void, call, (int pid, const void *tag, const void *payload, size_type nbytes)) {         \
    bsp_##call(pid, tag, payload, (size_t)nbytes);                                                 \
  }
#define AREA(version, call, size_type)                                                             \
  version(void, call, (void *area, size_type nbytes)) { bsp_##call(area, (size_t)nbytes); }

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
/* clang-format off */
#define SIZED_CALLS(version, size_type, count_type)                                                \
  PUT(version, put, size_type)                                                                     \
  PUT(version, hpput, size_type)                                                                   \
  GET(version, get, size_type)                                                                     \
  GET(version, hpget, size_type)                                                                   \
  GET(version, direct_get, size_type)                                                              \
  SEND(version, send, size_type)                                                                   \
  SEND(version, hpsend, size_type)                                                                 \
  AREA(version, push_reg, size_type)                                                               \
  AREA(version, move, size_type)                                                                   \
  version(void, set_tagsize, (size_type *nbytes)) { bsp_set_tagsize(nbytes); }                     \
  version(void, qsize, (count_type *count, size_type *nbytes)) { bsp_qsize(count, nbytes); }       \
  version(void, get_tag, (size_type *nbytes, void *tag)) { bsp_get_tag(nbytes, tag); }
/* NOLINTEND(bugprone-macro-parentheses) */

SIZED_CALLS(VERSION_2, size_t, unsigned)
SIZED_CALLS(WITH_INTS, int, int)
/* clang-format on */

WITH_INTS(int, hpmove, (void **tag, void **payload)) { return bspx_hpmove_int(tag, payload); }
VERSION_2(ptrdiff_t, hpmove, (void **tag, void **payload)) { return bsp_hpmove(tag, payload); }
VERSION_2(void, init, (void (*spmd)(void), int argc, char **argv)) { bsp_init(spmd, argc, argv); }
VERSION_2(void, begin, (int nprocs)) { bsp_begin(nprocs); }
VERSION_2(void, end, (void)) { bsp_end(); }
VERSION_2(void, sync, (void)) { bsp_sync(); }
VERSION_2(int, nprocs, (void)) { return bsp_nprocs(); }
VERSION_2(int, pid, (void)) { return bsp_pid(); }
VERSION_2(double, time, (void)) { return bsp_time(); }
VERSION_2(void, pop_reg, (void *area)) { bsp_pop_reg(area); }
VERSION_2(void, vabort, (const char *format, va_list arguments)) { bsp_vabort(format, arguments); }

VERSION_2(void, abort, (const char *format, ...)) {
  va_list arguments;
  va_start(arguments, format);
  bsp_vabort(format, arguments);
}

/* bsp.h and bspx-prelude.h both lead past these symbols. The linker prints a section of this name
 * to whoever still uses one. */
#define WARN_OF_WIDTH(call)                                                                        \
  __attribute__((used, section(".gnu.warning." #call))) static const char call##_warning[] =       \
      "this " #call " writes an int. If the program has its own mcbsp.h, compile it with bspcc "   \
      "or delete that copy."

WARN_OF_WIDTH(bsp_set_tagsize);
WARN_OF_WIDTH(bsp_qsize);
WARN_OF_WIDTH(bsp_get_tag);
