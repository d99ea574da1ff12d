/* Waiting for another process: spin, then yield, then sleep.
 *
 *   for (patience waited = {0}; !condition;) be_patient(style, &waited);
 */
#ifndef MPI_BACKEND_WAIT_H
#define MPI_BACKEND_WAIT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Decides when yielding does not pay; see wait.c. Races only make a ban shorter or longer. */
typedef struct {
  _Atomic uint64_t until, length;
  struct {
    _Alignas(64) _Atomic uint64_t time;
  } last_yield[64]; /* by CPU */
} yield_ban;

/* Shares the ban with the neighbours, until it is called with NULL. */
void bspi_share_yield_ban(yield_ban *shared);

/* In shared memory. A sleeper sets its bit in `sleepers`, looks at its condition once more, and
 * sleeps on `rings`. All is sequentially consistent, but for the load that ring's fence orders. */
typedef struct {
  _Atomic uint32_t sleepers;
  _Atomic uint32_t rings;
} doorbell;

#define EVERYBODY UINT32_MAX
static inline uint32_t bell_bit(int seat) { return UINT32_C(1) << seat % 32; }

typedef struct {
  unsigned spins;         /* 0 where processes outnumber cores */
  doorbell *bell;         /* NULL if nobody will ring, so that sleeps must be short */
  uint32_t bit;           /* ours in the bell */
  void (*progress)(void); /* keeps the program's own MPI traffic moving; may be NULL */
} wait_style;

typedef struct {
  unsigned polls, polls_before_nap;
  bool announced;
  uint32_t rings_seen;
  uint64_t since;
} patience;

/* About 5 microseconds. */
enum { SPINS_ON_OWN_CORE = 1000 };

void bspi_yield_or_sleep(const wait_style *style, patience *waited);
void bspi_wake(doorbell *bell, uint32_t whom);

static inline void be_patient(const wait_style *style, patience *waited) {
  if (waited->polls >= style->spins) {
    bspi_yield_or_sleep(style, waited);
    return;
  }
  /* A pause lasts a third of a cache-line transfer, so a short wait does without. */
  if (++waited->polls < SPINS_ON_OWN_CORE * 3 / 4) return;
#if defined __x86_64__
  __builtin_ia32_pause();
#elif defined __aarch64__
  __asm__ volatile("yield");
#endif
}

/* To be called after the stores that `whom` may be waiting for. The fence pairs with the
 * sleeper's: either it sees those stores, or we see its bit. */
static inline void ring(doorbell *bell, uint32_t whom) {
  atomic_thread_fence(memory_order_seq_cst);
  if (atomic_load_explicit(&bell->sleepers, memory_order_relaxed) & whom) bspi_wake(bell, whom);
}

#endif
