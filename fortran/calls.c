/* The calls of fbsp.h, under the names that GNU Fortran gives them. Arguments come by reference.
 *
 * Each is a tail call, so that errors name the line of its caller. */
#ifdef __clang__
#define not_tail_called /* as bsp.h would have it */
#else
#pragma GCC optimize("O2", "optimize-sibling-calls")
#endif

#include <bsp.h>

#define FORTRAN(result, name, ...)                                                                 \
  __attribute__((visibility("default"))) result name##_(__VA_ARGS__);                              \
  result name##_(__VA_ARGS__)

FORTRAN(void, bspinit, void (*spmd)(void)) { bsp_init(spmd, 0, NULL); }
FORTRAN(void, bspbegin, const int *nprocs) { bsp_begin(*nprocs); }
FORTRAN(void, bspend, void) { bsp_end(); }
FORTRAN(void, bspsync, void) { bsp_sync(); }
FORTRAN(int, bsppid, void) { return bsp_pid(); }
FORTRAN(int, bspnprocs, void) { return bsp_nprocs(); }
FORTRAN(double, bsptime, void) { return bsp_time(); }
FORTRAN(double, bspdtime, void) { return bsp_dtime(); }

/* A Fortran string is padded with blanks, and its length follows the other arguments. */
FORTRAN(void, bspabort, const char *text, size_t length) {
  while (length && text[length - 1] == ' ') length--;
  bsp_abort("%.*s", (int)length, text);
}

FORTRAN(void, bsppushreg, void *area, const int *nbytes) { bsp_push_reg(area, (size_t)*nbytes); }
FORTRAN(void, bsppushregister, void *area, const int *nbytes) { bsppushreg_(area, nbytes); }
FORTRAN(void, bsppopreg, void *area) { bsp_pop_reg(area); }
FORTRAN(void, bsppopregister, void *area) { bsp_pop_reg(area); }

/* The _common calls name the remote bytes by the caller's own variable in the registered area. */
#define PUTS(call)                                                                                 \
  FORTRAN(void, bsp##call, const int *pid, void *src, void *area, const int *offset,               \
          const int *nbytes) {                                                                     \
    bsp_##call(*pid, src, area, (size_t)*offset, (size_t)*nbytes);                                 \
  }                                                                                                \
  FORTRAN(void, bsp##call##_common, const int *pid, void *src, void *area, void *dst,              \
          const int *nbytes) {                                                                     \
    bsp_##call(*pid, src, area, (uintptr_t)dst - (uintptr_t)area, (size_t)*nbytes);                \
  }
#define GETS(call)                                                                                 \
  FORTRAN(void, bsp##call, const int *pid, void *area, const int *offset, void *dst,               \
          const int *nbytes) {                                                                     \
    bsp_##call(*pid, area, (size_t)*offset, dst, (size_t)*nbytes);                                 \
  }                                                                                                \
  FORTRAN(void, bsp##call##_common, const int *pid, void *area, void *src, void *dst,              \
          const int *nbytes) {                                                                     \
    bsp_##call(*pid, area, (uintptr_t)src - (uintptr_t)area, dst, (size_t)*nbytes);                \
  }

PUTS(put)
PUTS(hpput)
GETS(get)
GETS(hpget)

FORTRAN(void, bspsettagsize, int *nbytes) { bsp_set_tagsize(nbytes); }
FORTRAN(void, bspqsize, int *messages, int *nbytes) { bsp_qsize(messages, nbytes); }
FORTRAN(void, bspgettag, int *status, void *tag) { bsp_get_tag(status, tag); }
FORTRAN(void, bspmove, void *payload, const int *nbytes) { bsp_move(payload, (size_t)*nbytes); }

FORTRAN(void, bspsend, const int *pid, void *tag, void *payload, const int *nbytes) {
  bsp_send(*pid, tag, payload, (size_t)*nbytes);
}

/* fbsp.h does not declare these, so a program may have its own. */
#define REPLACEABLE(result, name, call)                                                            \
  __attribute__((weak)) FORTRAN(result, name, void) { return call(); }

REPLACEABLE(double, bspcputime, bsp_cputime)
REPLACEABLE(double, bsps, bsp_s)
REPLACEABLE(double, bspl, bsp_l)
REPLACEABLE(double, bspg, bsp_g)
REPLACEABLE(int, bspnhalf, bsp_nhalf)
