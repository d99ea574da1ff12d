#include "tools/bspprof/supersteps.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
  uint64_t key;
  uint64_t turn; /* the highest serial that any member gave this superstep */
  size_t pid;
  part *own;
} member;

typedef struct {
  analysis *found;
  double *clock_origins; /* by pid: when its log began, as far as is known by now */
  double least_latency;  /* from the last entry into a sync to the first exit */
} joiner;

static int compare(uint64_t left, uint64_t right) { return (left > right) - (left < right); }

static int by_turn_and_key(const void *first, const void *second) {
  const member *left = first, *right = second;
  if (left->turn != right->turn) return compare(left->turn, right->turn);
  return left->key != right->key ? compare(left->key, right->key) : compare(left->pid, right->pid);
}

static member *end_of_superstep(member *first, const member *end) {
  member *next = first;
  while (next < end && next->key == first->key) next++;
  return next;
}

/* Those of one superstep side by side, and the supersteps in the order of the run. */
static member *list_members(analysis *found, size_t *count) {
  const profile *run = found->run;
  *count = 0;
  for (size_t pid = 0; pid < run->log_count; pid++) *count += run->logs[pid].step_count;
  member *members = bspi_allocate(*count, sizeof *members), *end = members;
  for (size_t pid = 0; pid < run->log_count; pid++) {
    const process_log *log = &run->logs[pid];
    process_view *view = &found->processes[pid];
    view->parts = bspi_allocate(log->step_count, sizeof(part));
    for (size_t i = 0; i < log->step_count; i++) {
      const step_record *step = &log->steps[i];
      view->parts[i] = (part){.record = step, .row = view->row_of_site[step->site]};
      *end++ = (member){step->key, 0, pid, &view->parts[i]};
    }
  }
  qsort(members, *count, sizeof *members, by_turn_and_key);
  for (member *first = members, *next; first < end; first = next) {
    next = end_of_superstep(first, end);
    uint64_t turn = 0;
    for (member *one = first; one < next; one++) turn = larger(turn, one->own->record->serial);
    for (member *one = first; one < next; one++) one->turn = turn;
  }
  qsort(members, *count, sizeof *members, by_turn_and_key);
  return members;
}

static const log_head *head_of(const joiner *work, size_t pid) {
  return work->found->run->logs[pid].head;
}

static double on_common_clock(const joiner *work, size_t pid, uint64_t time) {
  return work->clock_origins[pid] + in_seconds(time - head_of(work, pid)->began);
}

/* The hosts' times of day are only a first guess. Nobody leaves a sync until a moment after the
 * last one has entered it, so a clock that says otherwise is behind, and is put forward. */
static void place(joiner *work, member *first, const member *end) {
  double last_entry = -INFINITY;
  for (const member *one = first; one < end; one++)
    last_entry = fmax(last_entry, on_common_clock(work, one->pid, one->own->record->entered));
  for (member *one = first; one < end; one++) {
    part *own = one->own;
    const step_record *step = own->record;
    work->clock_origins[one->pid] +=
        fmax(0, last_entry + work->least_latency - on_common_clock(work, one->pid, step->left));
    process_view *view = &work->found->processes[one->pid];
    if (isnan(view->began)) view->began = work->clock_origins[one->pid];
    own->began = on_common_clock(work, one->pid, step->began);
    own->entered = on_common_clock(work, one->pid, step->entered);
    own->left = on_common_clock(work, one->pid, step->left);
    own->computing = in_seconds(step->entered - step->began - step->copying);
    own->waiting = fmax(0, last_entry - own->entered);
    own->communicating = fmax(0, own->left - own->began - own->computing - own->waiting);
  }
}

void predict_transfer(cost *taken, machines both, transfer_kind kind, double count) {
  double h = taken->h / count, calls = taken->h_calls / count;
  if (both.target) taken->transfer = count * bspi_predict_seconds(both.target, kind, h, calls);
  if (both.own) taken->own_transfer = count * bspi_predict_seconds(both.own, kind, h, calls);
}

/* What the process computed between its calls. Large copies were timed, and are already left out.
 */
static double between_calls(const part *own, const parameters *machine) {
  const step_record *step = own->record;
  if (!machine || step->copying) return own->computing;
  bool gets = step->kind == BY_GET || step->kind == BY_HPGET;
  double nbytes = (double)(gets ? step->bytes_in : step->bytes_out);
  double calls = gets ? step->calls_in : step->calls_out;
  if (nbytes >= TIMED_COPY_BYTES * calls) return own->computing;
  return fmax(0, own->computing - bspi_predict_calling(machine, step->kind, nbytes, calls));
}

static cost cost_of(const joiner *work, const member *first, const member *end, size_t *slowest) {
  double size = (double)(end - first), last_began = -INFINITY, last_left = -INFINITY;
  double mean_began = 0, most_calls = -1, most_between_calls = 0;
  transfer_kind kind = BY_PUT;
  cost taken = {.w = -1};
  for (const member *one = first; one < end; one++) {
    const part *own = one->own;
    const step_record *step = own->record;
    if (own->computing > taken.w) taken.w = own->computing, *slowest = one->pid;
    double between = between_calls(own, work->found->parameters.own);
    most_between_calls = fmax(most_between_calls, between);
    taken.mean_calling += (own->computing - between) / size;
    taken.mean_w += own->computing / size;
    taken.h = fmax(taken.h, (double)larger(step->bytes_out, step->bytes_in));
    double calls = (double)larger(step->calls_out, step->calls_in);
    taken.h_calls = fmax(taken.h_calls, calls);
    if (step->kind != BY_PUT && calls > most_calls) kind = step->kind, most_calls = calls;
    mean_began += own->began / size;
    last_began = fmax(last_began, own->began);
    last_left = fmax(last_left, own->left);
  }
  taken.calling = taken.w - most_between_calls;
  taken.measured = last_left - last_began;
  if (first->own->record->flags & FOLLOWS_GROUP) {
    /* The wait for the slowest group is imbalance that no superstep inside a group shows. */
    taken.lag = last_began - mean_began;
    taken.w += taken.lag;
    taken.measured += taken.lag;
    for (const member *one = first; one < end; one++)
      if (one->own->began == last_began && 2 * taken.lag > taken.w - taken.mean_w)
        *slowest = one->pid;
  }
  predict_transfer(&taken, work->found->parameters, kind, 1);
  return taken;
}

/* False unless all who took part have kept it. */
static bool join(joiner *work, member *first, const member *end, superstep *joined) {
  const profile *run = work->found->run;
  const part *leader = NULL;
  double chance = 1;
  for (const member *one = first; one < end; one++) {
    const step_record *step = one->own->record;
    if (run->logs[one->pid].sites[step->site].leads) leader = one->own;
    chance = fmin(chance, chance_of_keeping(step, head_of(work, one->pid)->level));
  }
  if (!leader ||
      (size_t)(end - first) + run->incomplete < work->found->rows[leader->row].name.nprocs)
    return false;
  place(work, first, end);
  *joined = (superstep){.row = leader->row, .weight = 1 / chance, .leader = leader->record};
  joined->taken = cost_of(work, first, end, &joined->slowest);
  for (member *one = first; one < end; one++) one->own->weight = joined->weight;
  return true;
}

static void guess_clock_origins(joiner *work) {
  const log_head *reference = NULL;
  for (size_t pid = 0; pid < work->found->run->log_count; pid++) {
    const log_head *head = head_of(work, pid);
    if (!head) continue;
    if (!reference) reference = head;
    uint64_t later = head->began + head->clock_offset - reference->began - reference->clock_offset;
    work->clock_origins[pid] = (double)(int64_t)later * 1e-9;
    work->found->processes[pid].began = NAN;
  }
}

/* Too much would put the clocks forward in turn, for ever. One host has one clock, and needs none.
 */
static double guess_least_latency(const profile *run) {
  uint64_t shortest = UINT64_MAX;
  for (const process_log *log = run->logs; log < run->logs + run->log_count; log++)
    for (size_t i = 0; i < log->step_count; i++)
      shortest = smaller(shortest, log->steps[i].left - log->steps[i].entered);
  return run->head.hosts > 1 ? 0.9 * in_seconds(shortest) : 0;
}

static void count_time_from_start(const joiner *work) {
  analysis *found = work->found;
  double start = INFINITY;
  for (size_t pid = 0; pid < found->run->log_count; pid++) {
    process_view *view = &found->processes[pid];
    if (!head_of(work, pid)) continue;
    if (isnan(view->began)) view->began = work->clock_origins[pid];
    start = fmin(start, view->began);
  }
  for (size_t pid = 0; pid < found->run->log_count; pid++) {
    process_view *view = &found->processes[pid];
    if (!head_of(work, pid)) continue;
    view->began -= start;
    view->ended = on_common_clock(work, pid, head_of(work, pid)->latest) - start;
    found->seconds = fmax(found->seconds, view->ended);
    for (part *own = view->parts; own < view->parts + found->run->logs[pid].step_count; own++)
      own->began -= start, own->entered -= start, own->left -= start;
  }
}

superstep *join_supersteps(analysis *found, size_t *count) {
  joiner work = {found, bspi_allocate(found->run->log_count, sizeof(double)),
                 guess_least_latency(found->run)};
  guess_clock_origins(&work);
  size_t member_count, capacity = 0;
  member *members = list_members(found, &member_count), *end = members + member_count;
  superstep *joined = NULL;
  *count = 0;
  for (member *first = members, *next; first < end; first = next) {
    next = end_of_superstep(first, end);
    joined = bspi_extend(joined, &capacity, *count + 1, sizeof *joined);
    *count += join(&work, first, next, &joined[*count]);
  }
  count_time_from_start(&work);
  free(members);
  free(work.clock_origins);
  return joined;
}
