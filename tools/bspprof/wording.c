#include "tools/bspprof/wording.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_VERDICTS = 5, FEW_SUPERSTEPS = 10 };
/* A line gets a verdict if it loses this part of the run. */
#define NOTABLE_LOSS 0.03

char *describe_site(const site_name *name) {
  bool is_sync = !strcmp(name->call, "bsp_sync");
  char group[64] = "";
  if (name->depth)
    snprintf(group, sizeof group,
             name->depth > 1 ? " in groups of %u, %u deep" : " in groups of %u", name->nprocs,
             name->depth);
  return formatted("%s%s%s%s%s%s%s", name->line, is_sync || !*name->line ? "" : " ",
                   is_sync ? "" : name->call, *name->label ? " \"" : "", name->label,
                   *name->label ? "\"" : "", group);
}

char *describe_run(const analysis *found) {
  const profile_head *head = &found->run->head;
  return formatted("%s: %u process%s on %u host%s, transport %s, %.0f superstep%s in %s",
                   head->program, head->nprocs, head->nprocs == 1 ? "" : "es", head->hosts,
                   plural(head->hosts), head->transport, found->supersteps,
                   plural(found->supersteps), as_time(found->seconds).text);
}

static char *explain_imbalance(const row *line) {
  char who[48] = "The slowest process, which varies,";
  if (line->slowest >= 0)
    snprintf(who, sizeof who, "Process %d is the slowest, and", line->slowest);
  if (2 * line->total.lag > line->total.w - line->total.mean_w)
    return formatted("The groups before it do not finish together. Size them in proportion to "
                     "their work.");
  return formatted("%s computes for %s against a mean of %s, so the others wait. Spread the work "
                   "more evenly.",
                   who, as_time(line->total.w).text, as_time(line->total.mean_w).text);
}

static char *explain_latency(const row *line) {
  return formatted("%.0f superstep%s with w = %s and h = %s on average, so the sync itself takes "
                   "the time. %s",
                   line->count, plural(line->count), as_time(line->total.w / line->count).text,
                   as_bytes(line->total.h / line->count).text,
                   line->count < FEW_SUPERSTEPS ? "In so few, that may be start-up or noise."
                                                : "Do more between syncs.");
}

static char *explain_volume(const row *line) {
  const cost *total = &line->total;
  double calls = total->h_calls / line->count;
  return formatted("The busiest process moves %s a superstep in %.0f call%s. %s",
                   as_bytes(total->h / line->count).text, calls, calls < 1.5 ? "" : "s",
                   total->h < 64 * total->h_calls ? "Combine small calls into large ones."
                                                  : "Send less, or spread it more evenly.");
}

static char *judge(const row *line) {
  char *site = describe_site(&line->name);
  char *why = line->dominant == IMBALANCE ? explain_imbalance(line)
              : line->dominant == LATENCY ? explain_latency(line)
                                          : explain_volume(line);
  char *verdict = formatted("%s loses %s (%.0f%% of the run), mostly to %s. %s", site,
                            as_time(lost(line)).text, 100 * line->lost_share, loses_to(line), why);
  free(site);
  free(why);
  return verdict;
}

sentences find_verdicts(const analysis *found) {
  sentences verdicts = {0};
  if (!found->ranked) {
    add_sentence(&verdicts, formatted("The profile holds no finished superstep."));
    return verdicts;
  }
  const double *shares = found->shares;
  cause most = IMBALANCE;
  for (cause why = LATENCY; why < CAUSE_COUNT; why++)
    if (shares[why] > shares[most]) most = why;
  bool mostly_computes = shares[COMPUTING] >= 0.5;
  add_sentence(
      &verdicts,
      formatted("%s %s: the time is %.0f%% computing, %.0f%% "
                "imbalance, %.0f%% latency and %.0f%% volume.",
                mostly_computes ? "What dominates is" : "Most of the run is lost, above all to",
                CAUSE_NAMES[mostly_computes ? COMPUTING : most], 100 * shares[COMPUTING],
                100 * shares[IMBALANCE], 100 * shares[LATENCY], 100 * shares[VOLUME]));
  for (size_t i = 0; i < found->ranked && verdicts.count <= MOST_VERDICTS; i++) {
    const row *line = found->ranking[i];
    if (line->lost_share >= NOTABLE_LOSS) add_sentence(&verdicts, judge(line));
  }
  return verdicts;
}

sentences find_notes(const analysis *found, const char *about_parameters) {
  sentences notes = {0};
  if (found->kept_supersteps < found->supersteps)
    add_sentence(&notes, formatted("The profile holds %.0f of the supersteps in full. Counts are "
                                   "exact; the other figures of a line with ~ are estimates.",
                                   found->kept_supersteps));
  add_sentence(&notes, formatted("%s", about_parameters));
  if (found->parameters.target && *found->parameters.target->doubt)
    add_sentence(&notes, formatted("bspprobe doubted these parameters: %s.",
                                   found->parameters.target->doubt));
  return notes;
}
