#include "benchmarks/bspprobe/fit.h"
#include "benchmarks/bspprobe/report.h"

#include <math.h>

static const double NANO = 1e9, MICRO = 1e6, GIGA = 1e-9;

typedef struct {
  char text[48];
} cell;

/* Three digits, and no exponent. */
static cell rounded(double value) {
  cell made;
  snprintf(made.text, sizeof made.text, "%.*f",
           value >= 100  ? 0
           : value >= 10 ? 1
           : value >= 1  ? 2
                         : 3,
           value);
  return made;
}

static cell spread_of(figure measured) {
  cell made = {""};
  if (measured.value > 0 && measured.spread > 0)
    snprintf(made.text, sizeof made.text, "+-%.0f%%", fmin(100 * relative_spread(measured), 999));
  return made;
}

static cell largest_h(const survey *found) {
  const size_t kibibytes = found->max_h * WORD_BYTES >> 10;
  cell made;
  snprintf(made.text, sizeof made.text, "%zu %s", kibibytes < 1024 ? kibibytes : kibibytes >> 10,
           kibibytes < 1024 ? "KiB" : "MiB");
  return made;
}

static void print_machine(const machine_key *machine) {
  printf("%s: p = %d on %d host%s, transport %s\n", machine->host, machine->processes,
         machine->hosts, machine->hosts == 1 ? "" : "s", machine->transport);
}

static void print_headline(figure r, figure g, figure l) {
  printf("  r = %5s Gflop/s   %s\n", rounded(r.value * GIGA).text, spread_of(r).text);
  printf("  g = %5s ns a word %-6s = %s flops\n", rounded(g.value * NANO).text, spread_of(g).text,
         rounded(g.value * r.value).text);
  printf("  l = %5s us        %-6s = %s flops\n", rounded(l.value * MICRO).text, spread_of(l).text,
         rounded(l.value * r.value).text);
}

static void print_figure(figure measured, double scale) {
  printf(" %6s %-6s", rounded(measured.value * scale).text, spread_of(measured).text);
}

static void print_table(const survey *found) {
  print_machine(&found->machine);
  const trial *puts = found->trials;
  print_headline(found->r, puts->g, puts->l);
  const point *smallest = puts->by[IN_WORDS].points;
  printf("  A superstep takes %s us when empty, and %s us with one word.\n\n",
         rounded(smallest[0].seconds.value * MICRO).text,
         rounded(smallest[1].seconds.value * MICRO).text);

  printf("%-6s %-10s  %-13s %-13s %-13s %-12s %5s %4s\n", "call", "pattern", "l (us)", "g (ns)",
         "g_inf (ns)", "n_half", "R^2", "miss");
  for (const trial *each = found->trials; each < found->trials + found->trial_count; each++) {
    printf("%-6s %-10s", bspi_transfer_names[each->call], pattern_names[each->shape]);
    print_figure(each->l, MICRO);
    print_figure(each->g, NANO);
    print_figure(each->bulk_g, NANO);
    print_figure(each->n_half, 1);
    printf(" %5.3f %3.0f%%%s%s\n", each->r_squared, 100 * each->miss, each->doubted ? " " : "",
           doubt_names[each->doubted]);
  }
  printf("\nMedians of %d round%s in %.1f s, for h up to %s.\n", found->rounds,
         found->rounds == 1 ? "" : "s", found->seconds, largest_h(found).text);
  const warnings list = warnings_about(found);
  for (int i = 0; i < list.count; i++) printf("! %s\n", list.texts[i]);
}

static void print_comparison(const survey *surveys, int count) {
  printf("%-17s  %-13s %-13s %-12s %s\n", "puts, by transport", "l (us)", "g (ns)", "g_inf (ns)",
         "at h of");
  for (const survey *found = surveys; found < surveys + count; found++) {
    printf("%-18s", found->machine.transport);
    print_figure(found->trials->l, MICRO);
    print_figure(found->trials->g, NANO);
    print_figure(found->trials->bulk_g, NANO);
    printf(" %s\n", largest_h(found).text);
  }
  putchar('\n');
}

void print_tables(const survey *surveys, int count) {
  for (int i = 0; i < count; i++) {
    print_table(&surveys[i]);
    putchar('\n');
  }
  if (count > 1) print_comparison(surveys, count);
  puts(
      "A word is 8 bytes. It costs g in a call of its own, and g_inf in a long one; a call of\n"
      "n_half words has half that speed. miss is the worst error in predicting other h-relations.");
}

void print_csv(const survey *surveys, int count) {
  puts("transport,processes,hosts,crowded,rounds,max_h,call,pattern,r,r_spread,l,l_spread,g,"
       "g_spread,g_inf,g_inf_spread,n_half,n_half_spread,r_squared,miss,doubt");
  for (const survey *found = surveys; found < surveys + count; found++)
    for (const trial *each = found->trials; each < found->trials + found->trial_count; each++) {
      printf("%s,%d,%d,%d,%d,%zu,%s,%s", found->machine.transport, found->machine.processes,
             found->machine.hosts, found->crowded, found->rounds, found->max_h,
             bspi_transfer_names[each->call], pattern_names[each->shape]);
      const figure figures[] = {found->r, each->l, each->g, each->bulk_g, each->n_half};
      for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        printf(",%.6g,%.6g", figures[i].value, figures[i].spread);
      printf(",%.6g,%.6g,%s\n", each->r_squared, each->miss, doubt_names[each->doubted]);
    }
}

void print_parameters(const parameters *machine) {
  const machine_key *key = &machine->machine;
  if (*key->host) printf("host       %s\n", key->host);
  if (key->processes) printf("processes  %d\n", key->processes);
  if (key->hosts) printf("hosts      %d\n", key->hosts);
  if (*key->transport) printf("transport  %s\n", key->transport);
  if (*machine->doubt) printf("doubt      %s\n", machine->doubt);
  printf("r          %.4g Gflop/s\n", machine->r * GIGA);
  printf("g          %.4g ns a word = %.6g flops\n", machine->g * NANO, machine->g * machine->r);
  printf("l          %.4g us = %.6g flops\n", machine->l * MICRO, machine->l * machine->r);
  printf(
      "n_half     %.4g words\n\nPredicted time (us) for 1 word, for 1000 calls of a word, and for "
      "1 MiB in one call:\n",
      machine->n_half);
  for (transfer_kind call = 0; call < TRANSFER_KINDS; call++) {
    if (call != BY_PUT && !machine->curves[call][IN_WORDS].count) continue;
    printf("%-8s %8.4g %8.4g %8.4g\n", bspi_transfer_names[call],
           bspi_predict_seconds(machine, call, WORD_BYTES, 1) * MICRO,
           bspi_predict_seconds(machine, call, 1000 * WORD_BYTES, 1000) * MICRO,
           bspi_predict_seconds(machine, call, 1 << 20, 1) * MICRO);
  }
}
