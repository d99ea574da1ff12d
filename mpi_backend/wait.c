#include "mpi_backend/wait.h"

#include "mpi_backend/placement.h"
#include "support/clock.h"
#include "support/memory.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#define YIELD_PERIOD (2 * MILLISECOND)
#define SHORTEST_NAP (5 * MILLISECOND)
#define LOST_TIME_SLICE (1 * MILLISECOND)
#define LONGEST_BAN (256 * MILLISECOND)

/* MPICH 5 may move only 8 KiB of a message at a poll. */
enum { POLLS_AFTER_NAP = 64 };

static yield_ban own_ban, *ban = &own_ban;
static uint64_t waits_since_slow_yield;

void bspi_share_yield_ban(yield_ban *shared) { ban = shared ? shared : &own_ban; }

static _Atomic uint64_t *last_yield_here(void) {
  return &ban->last_yield[(size_t)sched_getcpu() %
                          (sizeof ban->last_yield / sizeof *ban->last_yield)]
              .time;
}

/* Yielding is the quickest way to take turns with our own processes, but beside a busy program
 * each yield gives away a whole time slice. So if none of us has had this CPU for that long,
 * yielding is banned for a while; and for longer if that comes soon after a ban in which waits
 * were short. If they were long, the time went to our own processes' work, and was not lost. */
static void yield(uint64_t before) {
  atomic_store_explicit(last_yield_here(), before, memory_order_relaxed);
  sched_yield();
  uint64_t after = now();
  uint64_t last = atomic_load_explicit(last_yield_here(), memory_order_relaxed);
  if (after < larger(before, last) + LOST_TIME_SLICE) return;
  bool waits_were_short = waits_since_slow_yield * LOST_TIME_SLICE > ban->length;
  waits_since_slow_yield = 0;
  if (before < ban->until) return;
  bool again = waits_were_short && before - ban->until < 4 * LOST_TIME_SLICE + ban->length / 8;
  ban->length = again ? smaller(LOST_TIME_SLICE + 4 * ban->length, LONGEST_BAN) : LOST_TIME_SLICE;
  ban->until = after + ban->length;
}

/* `rings` is read first, so that the futex notices a ring that takes our bit away. */
static void announce_sleep(const wait_style *style, patience *waited) {
  waited->rings_seen = atomic_load(&style->bell->rings);
  atomic_fetch_or(&style->bell->sleepers, style->bit);
  atomic_thread_fence(memory_order_seq_cst);
  waited->announced = true;
}

static void sleep_until_rung(const wait_style *style, patience *waited) {
  uint64_t time = now();
  uint64_t length = smaller(SHORTEST_NAP + (time - waited->since) / 16, 20 * MILLISECOND);
  struct timespec deadline = as_timespec(time + length);
  syscall(SYS_futex, &style->bell->rings, FUTEX_WAIT_BITSET, waited->rings_seen,
          style->progress ? &deadline : NULL, NULL, style->bit);
  for (int i = 0; style->progress && i < POLLS_AFTER_NAP; i++) {
    if (atomic_load(&style->bell->rings) != waited->rings_seen) break;
    style->progress();
  }
  waited->announced = false;
}

static void nap(patience *waited, uint64_t elapsed) {
  sleep_for(smaller(MICROSECOND + elapsed / 32, 4 * MILLISECOND));
  if (elapsed >= YIELD_PERIOD) waited->polls_before_nap = POLLS_AFTER_NAP;
}

void bspi_yield_or_sleep(const wait_style *style, patience *waited) {
  if (waited->announced) {
    sleep_until_rung(style, waited);
    return;
  }
  if (waited->polls_before_nap) {
    waited->polls_before_nap--;
    return;
  }
  uint64_t time = now();
  if (!waited->since) {
    waited->since = time;
    waits_since_slow_yield++;
    if (style->spins) bspi_keep_apart();
  }
  uint64_t elapsed = time - waited->since;
  /* On a crowded host, so many polls of MPI would make every wait long. */
  if (style->progress && (style->spins || elapsed > SHORTEST_NAP)) style->progress();

  if (elapsed < YIELD_PERIOD && time >= ban->until)
    yield(time);
  else if (style->spins && elapsed < 50 * MICROSECOND)
    return; /* a sleep would cost more than this */
  else if (style->bell)
    announce_sleep(style, waited);
  else
    nap(waited, elapsed);
}

void bspi_wake(doorbell *bell, uint32_t whom) {
  atomic_fetch_and(&bell->sleepers, ~whom);
  atomic_fetch_add(&bell->rings, 1);
  syscall(SYS_futex, &bell->rings, FUTEX_WAKE_BITSET, INT_MAX, NULL, NULL, whom);
}
