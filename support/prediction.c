/* What a machine's parameters predict. Only the tools need this. */
#include "support/parameters.h"

#include <math.h>

/* Straight between the points, level before the first, and at the last one's rate beyond it. */
static double seconds_on(const cost_curve *curve, double h) {
  if (h <= curve->points[0].h) return curve->points[0].seconds;
  for (int i = 1; i < curve->count; i++) {
    if (h > curve->points[i].h) continue;
    double share = (h - curve->points[i - 1].h) / (curve->points[i].h - curve->points[i - 1].h);
    return (1 - share) * curve->points[i - 1].seconds + share * curve->points[i].seconds;
  }
  double fixed = curve->points[0].seconds, last = curve->points[curve->count - 1].seconds;
  return last <= fixed ? last : fixed + (last - fixed) * (h / curve->points[curve->count - 1].h);
}

static bool is_measured(const cost_curve *curves) {
  return curves[IN_WORDS].count && curves[IN_BLOCKS].count;
}

/* What a curve says of h words. */
typedef struct {
  double calls, seconds;
} anchor;

/* Among the curves' times for this h, between the two whose numbers of calls are nearest. */
static double seconds_between(const cost_curve *curves, double h, double calls, int processes) {
  const double calls_in[GRAINS] = {h, h / SHORT_CALL_WORDS, h / LONG_CALL_WORDS,
                                   processes > 2 ? processes - 1 : 1};
  anchor more = {h, seconds_on(&curves[IN_WORDS], h)}, fewer = {0};
  for (grain each = IN_SHORT_CALLS; each < GRAINS; each++) {
    if (!curves[each].count || h < curves[each].points[0].h) continue;
    const anchor found = {calls_in[each], seconds_on(&curves[each], h)};
    if (found.calls >= calls && found.calls < more.calls) more = found;
    if (found.calls < calls && found.calls > fewer.calls) fewer = found;
  }
  if (fewer.calls <= 0) return more.seconds;
  /* Short calls each add a fixed cost. With long ones it is the cost of a word that changes, at
   * thresholds of size that we do not know. */
  const double share = more.calls < h ? log(calls / fewer.calls) / log(more.calls / fewer.calls)
                                      : (calls - fewer.calls) / (more.calls - fewer.calls);
  return (1 - share) * fewer.seconds + share * more.seconds;
}

double bspi_predict_seconds(const parameters *machine, transfer_kind kind, double nbytes,
                            double calls) {
  const double h = fmax(nbytes / WORD_BYTES, calls);
  const cost_curve *curves = machine->curves[is_measured(machine->curves[kind]) ? kind : BY_PUT];
  if (is_measured(curves)) return seconds_between(curves, h, calls, machine->machine.processes);
  return machine->l + calls * machine->g + (h - calls) * bulk_g(machine);
}
