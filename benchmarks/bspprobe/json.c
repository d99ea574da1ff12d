/* The JSON that --json prints is also the data of the page. */
#include "benchmarks/bspprobe/fit.h"
#include "benchmarks/bspprobe/report.h"
#include "tools/page/page.h"

#include <ctype.h>

EMBED_TEXT(plots_script, SOURCE_DIRECTORY "benchmarks/bspprobe/plots.js");

enum { JSON_VERSION = 1 };
static const char NO_MEMORY[] = "there is no memory for the JSON";

static json_t *figure_json(figure measured) {
  return json_pack("{sfsf}", "value", measured.value, "spread", measured.spread);
}

static json_t *series_json(const trial *each, int which, int p) {
  json_t *array = json_array();
  const series *list = &each->by[which];
  for (const point *at = list->points; at < list->points + list->count; at++) {
    json_t *entry = json_pack("{sIsIsfsf}", "h", (json_int_t)at->traffic.h, "calls",
                              (json_int_t)most_transfers(at->traffic, p), "seconds",
                              at->seconds.value, "spread", at->seconds.spread);
    if (which == IN_WORDS) json_object_set_new(entry, "fitted", json_boolean(at->fitted));
    if (which == CHECKS) json_object_set_new(entry, "predicted", json_real(at->predicted));
    json_array_append_new(array, entry);
  }
  return array;
}

static json_t *trial_json(const trial *each, int p) {
  static const char *const SERIES_NAMES[SERIES_COUNT] = {"words", "tiny",   "short",  "medium",
                                                         "long",  "blocks", "checks", "calling"};
  json_t *fit = json_pack("{ss ss so so so so sf sf ss}", "call", bspi_transfer_names[each->call],
                          "pattern", pattern_names[each->shape], "l", figure_json(each->l), "g",
                          figure_json(each->g), "g_inf", figure_json(each->bulk_g), "n_half",
                          figure_json(each->n_half), "r_squared", each->r_squared, "miss",
                          each->miss, "doubt", doubt_names[each->doubted]);
  for (int which = 0; which < SERIES_COUNT; which++)
    json_object_set_new(fit, SERIES_NAMES[which], series_json(each, which, p));
  return fit;
}

static json_t *survey_json(const survey *found) {
  machine_key key = found->machine;
  /* Linux lets a host's name be any bytes, and JSON takes only UTF-8. */
  for (char *letter = key.host; *letter; letter++)
    if (!isprint((unsigned char)*letter)) *letter = '?';
  json_t *trials = json_array(), *texts = json_array();
  for (int i = 0; i < found->trial_count; i++)
    json_array_append_new(trials, trial_json(&found->trials[i], key.processes));
  const warnings list = warnings_about(found);
  for (int i = 0; i < list.count; i++) json_array_append_new(texts, json_string(list.texts[i]));
  return json_pack("{ss si si ss sb si sf sI so so so}", "host", key.host, "processes",
                   key.processes, "hosts", key.hosts, "transport", key.transport, "crowded",
                   found->crowded, "rounds", found->rounds, "seconds", found->seconds, "max_h",
                   (json_int_t)found->max_h, "r", figure_json(found->r), "warnings", texts, "fits",
                   trials);
}

static json_t *report_json(const survey *surveys, int count) {
  json_t *runs = json_array();
  for (int i = 0; i < count; i++) json_array_append_new(runs, survey_json(&surveys[i]));
  return json_pack("{si si so}", "version", JSON_VERSION, "word_bytes", WORD_BYTES, "runs", runs);
}

const char *print_json(const survey *surveys, int count) {
  json_t *report = report_json(surveys, count);
  if (!report) return NO_MEMORY;
  json_dumpf(report, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
  putchar('\n');
  json_decref(report);
  return NULL;
}

const char *write_plots(const char *path, const survey *surveys, int count) {
  json_t *report = report_json(surveys, count);
  if (!report) return NO_MEMORY;
  const char *problem = write_page(path, "The cost of a superstep", report, plots_script);
  json_decref(report);
  return problem;
}
