#include "tools/bspprof/analysis.h"

#include "tools/bspprof/supersteps.h"

#include <math.h>
#include <stdlib.h>

const char *const CAUSE_NAMES[CAUSE_COUNT] = {"computing", "imbalance", "latency", "volume"};

/* With no parameters, only the ratios between l and the costs of a byte and a call are assumed. */
enum { BYTES_PER_LATENCY = 4096, BYTES_PER_CALL = 32 };

/* What is known of a row's supersteps. */
typedef struct {
  cost certain, sampled;                /* the second is weighted */
  double certain_count, sampled_weight; /* certain are those too long to be dropped */
  double kept;
  site_record leader; /* the sums on pid 0, less the certain supersteps */
  size_t suspect;     /* by a weighted majority vote, the slowest process */
  double lead, suspect_excess, all_excess;
} evidence;

typedef struct {
  const site_name *name;
  size_t *row;
} site_reference;

static int by_name(const void *left, const void *right) {
  return memcmp(((const site_reference *)left)->name, ((const site_reference *)right)->name,
                sizeof(site_name));
}

static void find_rows(analysis *found) {
  const profile *run = found->run;
  size_t count = 0;
  for (size_t pid = 0; pid < run->log_count; pid++) count += run->logs[pid].site_count;
  site_reference *sites = bspi_allocate(count, sizeof *sites), *next = sites;
  for (size_t pid = 0; pid < run->log_count; pid++) {
    const process_log *log = &run->logs[pid];
    size_t *rows = found->processes[pid].row_of_site = bspi_allocate(log->site_count, sizeof *rows);
    for (size_t i = 0; i < log->site_count; i++)
      *next++ = (site_reference){&log->sites[i].name, &rows[i]};
  }
  qsort(sites, count, sizeof *sites, by_name);
  found->rows = bspi_allocate(count, sizeof(row));
  for (size_t i = 0; i < count; i++) {
    if (!i || by_name(&sites[i - 1], &sites[i]))
      found->rows[found->row_count++].name = *sites[i].name;
    *sites[i].row = found->row_count - 1;
  }
  free(sites);
}

static void add_cost(cost *sum, cost added, double weight) {
  sum->w += weight * added.w;
  sum->mean_w += weight * added.mean_w;
  sum->h += weight * added.h;
  sum->h_calls += weight * added.h_calls;
  sum->measured += weight * added.measured;
  sum->lag += weight * added.lag;
  sum->calling += weight * added.calling;
  sum->mean_calling += weight * added.mean_calling;
  sum->transfer += weight * added.transfer;
  sum->own_transfer += weight * added.own_transfer;
}

static void add_leaders(analysis *found, evidence *known) {
  for (size_t pid = 0; pid < found->run->log_count; pid++) {
    const process_log *log = &found->run->logs[pid];
    for (size_t i = 0; i < log->site_count; i++) {
      const site_record *site = &log->sites[i];
      if (!site->leads) continue;
      size_t index = found->processes[pid].row_of_site[i];
      found->rows[index].count += (double)site->count;
      site_record *sum = &known[index].leader;
      sum->computing += site->computing;
      sum->rest += site->rest;
      sum->out.bytes += larger(site->out.bytes, site->in.bytes);
      sum->out.calls += larger(site->out.calls, site->in.calls);
    }
  }
}

static void take_off(uint64_t *sum, uint64_t amount) { *sum -= smaller(*sum, amount); }

static double excess_of(const superstep *step) {
  return step->weight * (step->taken.w - step->taken.mean_w);
}

static void add_superstep(evidence *known, const superstep *step) {
  known->kept++;
  known->lead += step->slowest == known->suspect ? excess_of(step) : -excess_of(step);
  if (known->lead < 0) known->suspect = step->slowest, known->lead = -known->lead;
  if (step->weight > 1) {
    add_cost(&known->sampled, step->taken, step->weight);
    known->sampled_weight += step->weight;
    return;
  }
  add_cost(&known->certain, step->taken, 1);
  known->certain_count++;
  const step_record *own = step->leader;
  take_off(&known->leader.computing, own->entered - own->began - own->copying);
  take_off(&known->leader.rest, own->left - own->entered + own->copying);
  take_off(&known->leader.out.bytes, larger(own->bytes_out, own->bytes_in));
  take_off(&known->leader.out.calls, larger(own->calls_out, own->calls_in));
}

static cost leaders_cost(const site_record *sums, double count, machines both) {
  cost taken = {.w = in_seconds(sums->computing),
                .mean_w = in_seconds(sums->computing),
                .h = (double)sums->out.bytes,
                .h_calls = (double)sums->out.calls,
                .measured = in_seconds(sums->computing) + in_seconds(sums->rest)};
  predict_transfer(&taken, both, BY_PUT, count);
  return taken;
}

/* The short supersteps are taken to be like their sample or, if there is none, as pid 0 saw them.
 */
static void estimate(row *line, const evidence *known, machines both) {
  line->total = known->certain;
  line->is_estimate = known->kept < line->count;
  double others = line->count - known->certain_count;
  if (others <= 0) return;
  if (known->sampled_weight > 0)
    add_cost(&line->total, known->sampled, others / known->sampled_weight);
  else
    add_cost(&line->total, leaders_cost(&known->leader, others, both), 1);
}

/* The first word of a superstep may cost as much as an empty one, and is latency too. */
static double latency_fraction(const row *line, const parameters *machine) {
  if (machine && line->total.own_transfer > 0) {
    double least = fmax(machine->l, bspi_predict_seconds(machine, BY_PUT, WORD_BYTES, 1));
    return fmin(1, line->count * least / line->total.own_transfer);
  }
  double latency = line->count * BYTES_PER_LATENCY;
  return latency / (latency + line->total.h + BYTES_PER_CALL * line->total.h_calls);
}

static void divide_time(row *line, const parameters *machine) {
  const cost *total = &line->total;
  double *spent = line->spent, w = fmin(total->w, total->measured);
  spent[COMPUTING] = fmin(total->mean_w, w);
  spent[IMBALANCE] = w - spent[COMPUTING];
  spent[LATENCY] = (total->measured - w) * latency_fraction(line, machine);
  spent[VOLUME] = total->measured - w - spent[LATENCY];
  double calling = fmin(total->mean_calling, spent[COMPUTING]);
  spent[COMPUTING] -= calling;
  spent[VOLUME] += calling;
  line->dominant = IMBALANCE;
  for (cause other = LATENCY; other < CAUSE_COUNT; other++)
    if (spent[other] > spent[line->dominant]) line->dominant = other;
}

static int by_loss(const void *first, const void *second) {
  const row *left = *(const row *const *)first, *right = *(const row *const *)second;
  if (left->lost_share != right->lost_share) return left->lost_share > right->lost_share ? -1 : 1;
  return left < right ? -1 : 1;
}

/* Groups run side by side, so a line counts by the processes that it holds up. */
static void rank_rows(analysis *found) {
  double all = 0;
  row *end = found->rows + found->row_count;
  for (const row *line = found->rows; line < end; line++)
    all += line->total.measured * line->name.nprocs;
  found->ranking = bspi_allocate(found->row_count, sizeof(const row *));
  for (row *line = found->rows; line < end; line++) {
    if (line->count == 0) continue;
    double scale = all > 0 ? line->name.nprocs / all : 0;
    line->share = scale * line->total.measured;
    line->lost_share = scale * lost(line);
    for (cause why = 0; why < CAUSE_COUNT; why++) found->shares[why] += scale * line->spent[why];
    found->supersteps += line->count;
    found->ranking[found->ranked++] = line;
  }
  qsort(found->ranking, found->ranked, sizeof(const row *), by_loss);
}

analysis analyse(const profile *run, machines both) {
  analysis found = {.run = run, .parameters = both};
  found.processes = bspi_allocate(run->log_count, sizeof *found.processes);
  find_rows(&found);
  evidence *known = bspi_allocate(found.row_count, sizeof *known);
  add_leaders(&found, known);

  size_t count;
  superstep *steps = join_supersteps(&found, &count);
  found.kept_supersteps = (double)count;
  for (size_t i = 0; i < count; i++) add_superstep(&known[steps[i].row], &steps[i]);
  for (size_t i = 0; i < count; i++) {
    evidence *votes = &known[steps[i].row];
    votes->all_excess += excess_of(&steps[i]);
    if (steps[i].slowest == votes->suspect) votes->suspect_excess += excess_of(&steps[i]);
  }

  for (size_t i = 0; i < found.row_count; i++) {
    row *line = &found.rows[i];
    if (line->count == 0) continue;
    estimate(line, &known[i], both);
    divide_time(line, both.own);
    line->slowest =
        3 * known[i].suspect_excess > 2 * known[i].all_excess ? (int)known[i].suspect : -1;
  }
  rank_rows(&found);
  free(steps);
  free(known);
  return found;
}

void free_analysis(analysis *found) {
  for (size_t pid = 0; pid < found->run->log_count; pid++) {
    free(found->processes[pid].parts);
    free(found->processes[pid].row_of_site);
  }
  free(found->processes);
  free(found->rows);
  free(found->ranking);
}
