/* The BSPlib call in progress, for reports. Fast paths name it only when they give way to a slow
 * one, so a right program does not pay for it. */
#ifndef BSP_CALL_H
#define BSP_CALL_H

#include <stddef.h>

typedef const void *call_site; /* a return address in the user's code */
#define CALLER __builtin_return_address(0)

typedef struct {
  const char *name;
  call_site site;
} call;

#define HIDDEN __attribute__((visibility("hidden")))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))
/* Starts a cache line: by where else it begins, a fast path is up to a fifth slower. */
#define FAST_ENTRY __attribute__((aligned(64)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

extern HIDDEN call bspi_call;

static inline void enter_call(const char *name, call_site site) { bspi_call = (call){name, site}; }

/* For a process that knows that another will report, and end it. */
_Noreturn void bspi_await_abort(void);

#endif
