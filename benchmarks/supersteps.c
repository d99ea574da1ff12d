/* The timing suite: what a superstep costs for many kinds of traffic.
 *
 *   supersteps P             every named case
 *   supersteps P sweep       one transfer of each kind, from 1 byte to 64 MiB
 *   supersteps P CASE...     these; KIND:COUNT:BYTES, as in put:100:24, is a case too
 *
 * Prints "case<TAB>nanoseconds a superstep", the median of several batches. It uses only the calls
 * of 1998, so it also builds against other BSPlib libraries. */
#include <bsp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AREA_BYTES = 65 << 20, MAX_AREAS = 1000, MAX_CALLS = 1 << 20, BATCHES = 7 };
static const double BATCH_SECONDS = 0.01;

typedef enum { PUT, GET, SEND, HPPUT, HPGET, MIXED, REGISTER } call_kind;
static const char *const KIND_NAMES[] = {"put", "get", "send", "hpput", "hpget"};
enum { NAMED_KINDS = sizeof KIND_NAMES / sizeof *KIND_NAMES };

typedef enum { NEIGHBOUR, ONESELF, ANYONE, ALL_TO_ONE, ONE_TO_ALL } pattern;

typedef struct {
  const char *name;
  call_kind kind;
  int calls, least_bytes, most_bytes;
  bool contiguous; /* else in random order, with gaps */
  pattern partners;
  int areas;  /* beyond the first */
  bool fresh; /* the program works on what it sends and on what it gets */
} workload;

static const workload WORKLOADS[] = {
    {"empty", PUT, 0, 0, 0, .partners = NEIGHBOUR},
    {"put_word", PUT, 1, 8, 8, .partners = NEIGHBOUR},
    {"get_word", GET, 1, 8, 8, .partners = NEIGHBOUR},
    {"send_word", SEND, 1, 8, 8, .partners = NEIGHBOUR},
    {"few_mixed", MIXED, 6, 4, 40, .partners = ANYONE},
    {"put_halo", PUT, 2, 4000, 4000, .fresh = true},
    {"put_contiguous", PUT, 3000, 8, 8, .contiguous = true},
    {"put_ints", PUT, 3000, 4, 4, .partners = ANYONE},
    {"put_triples", PUT, 3000, 24, 24, .partners = NEIGHBOUR},
    {"put_ragged", PUT, 3000, 1, 100, .partners = NEIGHBOUR},
    {"put_many_areas", PUT, 3000, 8, 8, .areas = MAX_AREAS - 1},
    {"put_own", PUT, 3000, 8, 8, .partners = ONESELF},
    {"put_million", PUT, 1000000, 8, 8, .partners = ANYONE},
    {"put_rows", PUT, 500, 300, 3000, .fresh = true},
    {"put_gather", PUT, 3000, 16, 16, .partners = ALL_TO_ONE},
    {"put_scatter", PUT, 20, 50000, 50000, .partners = ONE_TO_ALL, .fresh = true},
    {"put_block", PUT, 1, 1 << 20, 1 << 20, .fresh = true},
    {"get_contiguous", GET, 3000, 8, 8, .contiguous = true},
    {"get_ragged", GET, 3000, 1, 100, .partners = NEIGHBOUR},
    {"get_own", GET, 3000, 8, 8, .partners = ONESELF},
    {"get_rows", GET, 500, 300, 3000, .fresh = true},
    {"get_block", GET, 1, 1 << 20, 1 << 20, .fresh = true},
    {"send_triples", SEND, 3000, 24, 24, .partners = ANYONE},
    {"send_ragged", SEND, 3000, 0, 100, .partners = NEIGHBOUR},
    {"send_rows", SEND, 500, 300, 3000, .fresh = true},
    {"mixed_ragged", MIXED, 3000, 1, 100, .partners = ANYONE},
    {"hpput_rows", HPPUT, 500, 300, 3000, .fresh = true},
    {"hpput_block", HPPUT, 1, 1 << 20, 1 << 20, .fresh = true},
    {"hpget_block", HPGET, 1, 16 << 20, 16 << 20, .fresh = true},
    {"register", REGISTER, 10, 8, 800, .partners = NEIGHBOUR},
};

typedef struct {
  call_kind kind;
  int pid, offset, nbytes, area;
} planned_call;

typedef struct {
  const workload *work;
  planned_call *calls;
  int call_count, extent;
  char *source, *target;
  char *areas[MAX_AREAS]; /* the first is `target`, the others lie inside it */
  int repeats;
  uint64_t random;
} bench;

static int argument_count;
static char **arguments;

static int draw(bench *state, int bound) {
  state->random = state->random * UINT64_C(6364136223846793005) + 1;
  return (int)((state->random >> 33) % (uint64_t)bound);
}

static int choose_partner(bench *state, int index) {
  int pid = (int)bsp_pid(), nprocs = (int)bsp_nprocs();
  switch (state->work->partners) {
  case ONESELF: return pid;
  case ANYONE: return draw(state, nprocs);
  case ALL_TO_ONE: return 0;
  case ONE_TO_ALL: return index % nprocs;
  default: return (pid + 1) % nprocs;
  }
}

static void plan(bench *state, const workload *work) {
  state->work = work;
  state->call_count = work->partners == ONE_TO_ALL && bsp_pid() != 0 ? 0 : work->calls;
  int stride = work->most_bytes + (work->contiguous ? 0 : work->least_bytes % 8 ? 3 : 8);
  state->extent = work->calls * stride;
  for (int i = 0; i < state->call_count; i++) {
    int other = work->contiguous ? i : draw(state, i + 1);
    state->calls[i] = state->calls[other];
    state->calls[other] = (planned_call){
        work->kind == MIXED ? (call_kind)draw(state, 3) : work->kind, choose_partner(state, i),
        i * stride, work->least_bytes + draw(state, work->most_bytes - work->least_bytes + 1),
        draw(state, work->areas + 1)};
  }
}

static void issue(const bench *state, const planned_call *call) {
  char *from = state->source + call->offset, *to = state->target + call->offset;
  size_t offset = (size_t)call->offset, nbytes = (size_t)call->nbytes;
  switch (call->kind) {
  case PUT: bsp_put(call->pid, from, state->areas[call->area], offset, nbytes); break;
  case GET: bsp_get(call->pid, state->source, offset, to, nbytes); break;
  case SEND: bsp_send(call->pid, &call->offset, from, nbytes); break;
  case HPPUT: bsp_hpput(call->pid, from, state->target, offset, nbytes); break;
  case HPGET: bsp_hpget(call->pid, state->source, offset, to, nbytes); break;
  default: bsp_push_reg(from + 1, nbytes);
  }
}

static void receive_messages(const bench *state) {
  bsp_nprocs_t count;
  bsp_size_t nbytes;
  for (bsp_qsize(&count, &nbytes); count > 0; count--) {
    int offset;
    bsp_get_tag(&nbytes, &offset);
    bsp_move(state->target + offset, nbytes);
  }
}

static void touch_lines(char *bytes, int nbytes) {
  for (int line = 0; line < nbytes; line += 64) bytes[line]++;
}

static void superstep(bench *state) {
  call_kind kind = state->work->kind;
  if (state->work->fresh) touch_lines(state->source, state->extent);
  for (int i = 0; i < state->call_count; i++) issue(state, &state->calls[i]);
  bsp_sync();
  if (kind == SEND || kind == MIXED) receive_messages(state);
  if (state->work->fresh) touch_lines(state->target, state->extent);
  for (int i = state->call_count; kind == REGISTER && i--;)
    bsp_pop_reg(state->source + state->calls[i].offset + 1);
  if (kind == REGISTER) bsp_sync();
}

static double time_batch(bench *state, int repeats) {
  bsp_sync();
  double start = bsp_time();
  for (int i = 0; i < repeats; i++) superstep(state);
  return (bsp_time() - start) / repeats;
}

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static void measure(bench *state, const workload *work) {
  state->random = 1; /* alike on all processes, which must push alike */
  plan(state, work);
  time_batch(state, 4);
  int repeats = 1 + (int)(BATCH_SECONDS / (time_batch(state, 4) + 1e-8));
  for (int pid = 0; bsp_pid() == 0 && pid < (int)bsp_nprocs(); pid++)
    bsp_put(pid, &repeats, &state->repeats, 0, sizeof repeats);
  bsp_sync();

  double seconds[BATCHES];
  for (int batch = 0; batch < BATCHES; batch++) seconds[batch] = time_batch(state, state->repeats);
  qsort(seconds, BATCHES, sizeof *seconds, ascending);
  if (bsp_pid() == 0) printf("%s\t%.0f\n", work->name, seconds[BATCHES / 2] * 1e9);
  fflush(stdout);
}

static void measure_uniform(bench *state, call_kind kind, long calls, long nbytes) {
  if (calls < 0 || calls > MAX_CALLS || nbytes < 0 || nbytes > 64 << 20 ||
      calls * (nbytes + 8) > AREA_BYTES)
    bsp_abort("supersteps: a case has at most %d calls and 64 MiB\n", MAX_CALLS);
  char name[64];
  snprintf(name, sizeof name, "%s:%ld:%ld", KIND_NAMES[kind], calls, nbytes);
  workload work = {name, kind, (int)calls, (int)nbytes, (int)nbytes, .partners = NEIGHBOUR};
  measure(state, &work);
}

static void sweep(bench *state) {
  for (int kind = 0; kind < NAMED_KINDS; kind++)
    for (long nbytes = 1; nbytes <= 64 << 20; nbytes *= 2) {
      if (nbytes >= 4) measure_uniform(state, (call_kind)kind, 1, nbytes * 3 / 4);
      measure_uniform(state, (call_kind)kind, 1, nbytes);
    }
}

/* NULL means every workload. */
static void measure_named(bench *state, const char *name) {
  for (size_t i = 0; i < sizeof WORKLOADS / sizeof *WORKLOADS; i++) {
    if (name && strcmp(name, WORKLOADS[i].name) != 0) continue;
    measure(state, &WORKLOADS[i]);
    if (name) return;
  }
  if (!name) return;
  for (int kind = 0; kind < NAMED_KINDS; kind++) {
    size_t length = strlen(KIND_NAMES[kind]);
    if (strncmp(name, KIND_NAMES[kind], length) != 0 || name[length] != ':') continue;
    char *rest;
    long calls = strtol(name + length + 1, &rest, 10);
    if (*rest != ':') break;
    measure_uniform(state, (call_kind)kind, calls, strtol(rest + 1, NULL, 10));
    return;
  }
  if (strcmp(name, "sweep") != 0) bsp_abort("supersteps: there is no case %s\n", name);
  sweep(state);
}

static void *allocate(size_t nbytes) {
  void *memory = calloc(nbytes, 1);
  if (!memory) bsp_abort("supersteps: cannot get %zu bytes\n", nbytes);
  return memory;
}

static void run_suite(void) {
  bsp_begin(argument_count > 1 ? (int)strtol(arguments[1], NULL, 10) : (int)bsp_nprocs());
  bench state = {.calls = allocate(MAX_CALLS * sizeof(planned_call)),
                 .source = memset(allocate(AREA_BYTES), 1, AREA_BYTES),
                 .target = allocate(AREA_BYTES)};
  bsp_size_t tag_size = sizeof(int);
  bsp_set_tagsize(&tag_size);
  bsp_push_reg(&state.repeats, sizeof state.repeats);
  bsp_push_reg(state.source, AREA_BYTES);
  for (size_t i = 0, offset = 0; i < MAX_AREAS; i++, offset += 16 * (size_t)(1 + draw(&state, 20)))
    bsp_push_reg(state.areas[i] = state.target + offset, AREA_BYTES - offset);
  bsp_sync();

  if (argument_count <= 2) measure_named(&state, NULL);
  for (int i = 2; i < argument_count; i++) measure_named(&state, arguments[i]);
  free(state.calls);
  free(state.source);
  free(state.target);
  bsp_end();
}

int main(int argc, char **argv) {
  argument_count = argc;
  arguments = argv;
  bsp_init(run_suite, argc, argv);
  run_suite();
  return 0;
}
