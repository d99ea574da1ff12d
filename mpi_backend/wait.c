#include "mpi_backend/wait.h"

#include "support/clock.h"
#include "support/memory.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#define YIELD_PERIOD (2 * MILLISECOND)
#define PROGRESS_AFTER (20 * MICROSECOND)
#define LOST_TIME_SLICE (1 * MILLISECOND)
#define LONGEST_BAN (256 * MILLISECOND)

/* Yielding is the quickest way to take turns with our own processes, but beside a busy program
 * each yield gives away a whole time slice. So a slow yield bans yielding for a while, and for
 * twice as long if the first ones after the ban are slow again. */
static struct {
  uint64_t until, length;
  unsigned quick_yields;
} ban;

static void yield(uint64_t before) {
  sched_yield();
  uint64_t after = now();
  if (after - before < LOST_TIME_SLICE) {
    ban.quick_yields++;
    return;
  }
  bool again = ban.length && ban.quick_yields < 32;
  ban.length = again ? smaller(2 * ban.length, LONGEST_BAN) : LOST_TIME_SLICE;
  ban.until = after + ban.length;
  ban.quick_yields = 0;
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
  uint64_t nap = smaller(4 * MILLISECOND + (time - waited->since) / 16, 20 * MILLISECOND);
  struct timespec deadline = as_timespec(time + nap);
  syscall(SYS_futex, &style->bell->rings, FUTEX_WAIT_BITSET, waited->rings_seen,
          style->progress ? &deadline : NULL, NULL, style->bit);
  waited->announced = false;
}

void bspi_yield_or_sleep(const wait_style *style, patience *waited) {
  if (waited->announced) {
    sleep_until_rung(style, waited);
    return;
  }
  uint64_t time = now();
  if (!waited->since) waited->since = time;
  uint64_t elapsed = time - waited->since;
  if (style->progress && elapsed > PROGRESS_AFTER) style->progress();

  if (elapsed < YIELD_PERIOD && time >= ban.until)
    yield(time);
  else if (style->spins && elapsed < 50 * MICROSECOND)
    return; /* a sleep would cost more than this */
  else if (style->bell)
    announce_sleep(style, waited);
  else
    sleep_for(smaller(MICROSECOND + elapsed / 32, 4 * MILLISECOND));
}

void bspi_wake(doorbell *bell, uint32_t whom) {
  atomic_fetch_and(&bell->sleepers, ~whom);
  atomic_fetch_add(&bell->rings, 1);
  syscall(SYS_futex, &bell->rings, FUTEX_WAKE_BITSET, INT_MAX, NULL, NULL, whom);
}
