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

/* A curve of short calls ends early. Beyond, a word grows dearer as it does in long calls. */
static double seconds_in(const cost_curve *curves, grain size, double h) {
  const cost_curve *own = &curves[size], *longer = &curves[IN_LONG_CALLS];
  const double end = own->points[own->count - 1].h, seconds = seconds_on(own, h);
  if (h <= end || size >= IN_LONG_CALLS || !longer->count) return seconds;
  return seconds + fmax(seconds_on(longer, h) - seconds_on(longer, end) * (h / end), 0);
}

/* A superstep on one curve. */
typedef struct {
  double h, calls, seconds;
} anchor;

/* The one whose data, with `header` words a call, takes as much room as that of `wanted`. A
 * transport's thresholds go by that room. */
static anchor as_large_as(anchor wanted, grain size, double header, int processes) {
  const double room = wanted.h + header * wanted.calls;
  const double calls =
      size == IN_BLOCKS ? fmax(processes - 1, 1) : room / ((double)WORDS_IN_A_CALL[size] + header);
  return (anchor){.h = room - header * calls, .calls = calls};
}

/* Between the two curves whose numbers of calls are nearest. */
static double seconds_between(const cost_curve *curves, anchor wanted, double header,
                              int processes) {
  anchor more = as_large_as(wanted, IN_WORDS, header, processes), fewer = {0};
  more.seconds = seconds_in(curves, IN_WORDS, more.h);
  for (grain size = IN_TINY_CALLS; size < GRAINS; size++) {
    anchor found = as_large_as(wanted, size, header, processes);
    if (!curves[size].count || found.h < curves[size].points[0].h) continue;
    found.seconds = seconds_in(curves, size, found.h);
    if (found.calls >= wanted.calls && found.calls < more.calls) more = found;
    if (found.calls < wanted.calls && found.calls > fewer.calls) fewer = found;
  }
  if (fewer.calls <= 0 || more.calls <= wanted.calls) return more.seconds;
  /* Short calls each add a fixed cost. With long ones it is the cost of a word that changes, at
   * thresholds of size that we do not know. */
  const bool are_long = more.calls <= as_large_as(wanted, IN_SHORT_CALLS, header, processes).calls;
  const double share = are_long ? log(wanted.calls / fewer.calls) / log(more.calls / fewer.calls)
                                : (wanted.calls - fewer.calls) / (more.calls - fewer.calls);
  return (1 - share) * fewer.seconds + share * more.seconds;
}

double bspi_predict_seconds(const parameters *machine, transfer_kind kind, double nbytes,
                            double calls) {
  const double h = fmax(nbytes / WORD_BYTES, calls);
  const cost_curve *curves = machine->curves[is_measured(machine->curves[kind]) ? kind : BY_PUT];
  const double header = kind == BY_GET || kind == BY_HPGET ? 0 : 1; /* a reply is only data */
  if (is_measured(curves))
    return seconds_between(curves, (anchor){.h = h, .calls = calls}, header,
                           machine->machine.processes);
  return machine->l + calls * machine->g + (h - calls) * bulk_g(machine);
}

double bspi_predict_calling(const parameters *machine, transfer_kind kind, double nbytes,
                            double calls) {
  const cost_curve *curve = &machine->calling[machine->calling[kind].count ? kind : BY_PUT];
  return curve->count && calls > 0 ? calls * seconds_on(curve, nbytes / WORD_BYTES / calls) : 0;
}
