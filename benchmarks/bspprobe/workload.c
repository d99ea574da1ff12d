#include "benchmarks/bspprobe/workload.h"

#include "benchmarks/bspprobe/fit.h"

#include <bsp.h>
#include <string.h>

/* Two supersteps fill the caches, and both of the sets of tables that the library alternates. */
enum { WARM_UP_STEPS = 2, MAX_STRETCHES = 5 };

typedef uint64_t word;
typedef uint32_t tag; /* where the message belongs */

static word *source, *destination;
static transfer *calls;

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory)
    bsp_abort("bspprobe: there is no memory for %zu bytes. Lower --max-size.", count * size);
  return memory;
}

/* Pages that were never written all read as one page of zeros, which would stay in the cache. */
static size_t source_words_written;

static void write_source(size_t words) {
  for (; source_words_written < words; source_words_written++)
    source[source_words_written] = source_words_written;
}

void open_workload(size_t area_words, size_t most_transfers) {
  source = allocate(area_words, sizeof(word));
  destination = allocate(area_words, sizeof(word));
  calls = allocate(most_transfers, sizeof *calls);
  source_words_written = 0;
  size_t tag_size = sizeof(tag);
  bsp_set_tagsize(&tag_size);
  bsp_push_reg(source, area_words * sizeof(word));
  bsp_push_reg(destination, area_words * sizeof(word));
  bsp_sync();
}

void close_workload(void) {
  bsp_pop_reg(destination);
  bsp_pop_reg(source);
  bsp_sync();
  free(calls);
  free(destination);
  free(source);
}

/* Inlined with a constant `kind`, so that the loop is as tight as a program's own. */
static inline __attribute__((always_inline)) void make_calls(transfer_kind kind, size_t count) {
  word *const from = source, *const to = destination;
  for (const transfer *call = calls, *end = calls + count; call < end; call++) {
    const int pid = call->partner;
    const size_t nbytes = call->words * sizeof(word);
    switch (kind) {
    case BY_PUT: bsp_put(pid, from + call->from, to, call->to * sizeof(word), nbytes); break;
    case BY_HPPUT: bsp_hpput(pid, from + call->from, to, call->to * sizeof(word), nbytes); break;
    case BY_GET: bsp_get(pid, from, call->to * sizeof(word), to + call->to, nbytes); break;
    case BY_HPGET: bsp_hpget(pid, from, call->to * sizeof(word), to + call->to, nbytes); break;
    case BY_SEND: bsp_send(pid, &call->to, from + call->from, nbytes); break;
    default: bsp_hpsend(pid, &call->to, from + call->from, nbytes);
    }
  }
}

static void move_messages(void) {
  ptrdiff_t nbytes;
  tag place;
  for (bsp_get_tag(&nbytes, &place); nbytes >= 0; bsp_get_tag(&nbytes, &place))
    bsp_move(destination + place, (size_t)nbytes);
}

/* Until it is read, a payload has not left its sender's cache. */
static void visit_messages(void) {
  void *place, *payload;
  for (ptrdiff_t nbytes; (nbytes = bsp_hpmove(&place, &payload)) >= 0;) {
    word *target = destination + *(tag *)place;
    if (nbytes == sizeof(word))
      *target = *(word *)payload;
    else
      memcpy(target, payload, (size_t)nbytes);
  }
}

/* Returns the seconds in the syncs, if those are to be timed. */
static double run_supersteps(transfer_kind kind, size_t count, int repeats, bool times_syncs) {
  double in_syncs = 0;
  for (int step = 0; step < repeats; step++) {
    switch (kind) {
    case BY_PUT: make_calls(BY_PUT, count); break;
    case BY_HPPUT: make_calls(BY_HPPUT, count); break;
    case BY_GET: make_calls(BY_GET, count); break;
    case BY_HPGET: make_calls(BY_HPGET, count); break;
    case BY_SEND: make_calls(BY_SEND, count); break;
    default: make_calls(BY_HPSEND, count);
    }
    if (times_syncs) in_syncs -= bsp_time();
    bsp_sync();
    if (times_syncs) in_syncs += bsp_time();
    if (kind == BY_SEND) move_messages();
    if (kind == BY_HPSEND) visit_messages();
  }
  return in_syncs;
}

double time_relation(transfer_kind call, relation traffic, int repeats, bool without_sync) {
  write_source(area_words(traffic, bsp_nprocs()));
  const size_t count = plan_relation(traffic, bsp_nprocs(), bsp_pid(), calls);
  run_supersteps(call, count, WARM_UP_STEPS, false);
  double times[MAX_STRETCHES];
  const int stretches = repeats < 3 ? 1 : repeats < MAX_STRETCHES ? 3 : MAX_STRETCHES;
  const int steps = repeats / stretches;
  for (int i = 0; i < stretches; i++) {
    const double start = bsp_time();
    const double left_out = run_supersteps(call, count, steps, without_sync);
    times[i] = (bsp_time() - start - left_out) / steps;
  }
  return summarise(times, stretches).value;
}

/* y += a x, on vectors that fit in the first cache. */
double measure_flop_rate(void) {
  enum { LENGTH = 1024, PASSES = 500, FLOPS_AN_ELEMENT = 2 };
  static double x[LENGTH], y[LENGTH];
  for (int i = 0; i < LENGTH; i++) x[i] = y[i] = i;
  bsp_sync();
  const double start = bsp_time();
  for (int pass = 0; pass < PASSES; pass++) {
    const double factor = 1.0 / (pass + 3);
    for (int i = 0; i < LENGTH; i++) y[i] += factor * x[i];
    __asm__ volatile("" : : "r"(x), "r"(y) : "memory"); /* every pass is made, and on its own */
  }
  return (double)PASSES * LENGTH * FLOPS_AN_ELEMENT / (bsp_time() - start);
}
