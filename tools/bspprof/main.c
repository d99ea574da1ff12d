/* bspprof: shows the profile that a run with BSP_PROFILE=FILE leaves. */
#include "config.h"
#include "tools/bspprof/outputs.h"
#include "tools/page/page.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

EMBED_TEXT(profile_script, SOURCE_DIRECTORY "tools/bspprof/profile.js");

static const char USAGE[] =
    "Usage: bspprof [OPTION]... PROFILE\n"
    "Shows what the supersteps of a run cost, by source line. To get a profile, run the program\n"
    "with BSP_PROFILE=PROFILE in its environment.\n"
    "\n"
    "  --html FILE    write a page with a timeline, the table, the traffic and the predictions\n"
    "  --csv          print the table as CSV\n"
    "  --trace        print the timeline as Chrome trace JSON, for Perfetto\n"
    "  --params FILE  predict with these parameters, not those that bspprobe --save stored\n"
    "  -g TIME        predict with this time for a word of 8 bytes, such as 2ns\n"
    "  -l TIME        predict with this time for a sync, such as 30us\n"
    "  --help, --version\n";

typedef struct {
  const char *profile, *html, *params, *g, *l;
  bool csv, trace;
} request;

static _Noreturn void refuse(const char *why) {
  if (why) fprintf(stderr, "bspprof: %s\n", why);
  fputs("See bspprof --help.\n", stderr);
  exit(2);
}

static request parse_arguments(int argc, char **argv) {
  static const struct option OPTIONS[] = {{"html", required_argument, NULL, 'H'},
                                          {"csv", no_argument, NULL, 'C'},
                                          {"trace", no_argument, NULL, 'T'},
                                          {"params", required_argument, NULL, 'P'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'V'},
                                          {0}};
  request asked = {0};
  for (int option; (option = getopt_long(argc, argv, "g:l:h", OPTIONS, NULL)) != -1;) {
    switch (option) {
    case 'H': asked.html = optarg; break;
    case 'C': asked.csv = true; break;
    case 'T': asked.trace = true; break;
    case 'P': asked.params = optarg; break;
    case 'g': asked.g = optarg; break;
    case 'l': asked.l = optarg; break;
    case 'h': fputs(USAGE, stdout); exit(EXIT_SUCCESS);
    case 'V': puts("bspprof (" PACKAGE_NAME ") " PACKAGE_VERSION); exit(EXIT_SUCCESS);
    default: refuse(NULL);
    }
  }
  if (asked.csv && asked.trace) refuse("--csv and --trace both print; choose one.");
  if (optind == argc)
    refuse(asked.html ? "--html takes the page to write, and then comes the profile."
                      : "name a profile.");
  if (optind + 1 < argc)
    refuse(asked.csv || asked.trace
               ? "name one profile. --csv and --trace print; to keep that, add >FILE."
               : "name one profile.");
  asked.profile = argv[optind];
  return asked;
}

static double parse_time(const char *option, const char *text) {
  static const struct {
    const char *name;
    double seconds;
  } UNITS[] = {{"s", 1},     {"ms", 1e-3}, {"us", 1e-6}, {"µs", 1e-6},
               {"μs", 1e-6}, {"ns", 1e-9}, {"ps", 1e-12}};
  char *end, unit[8] = "", more;
  double number = strtod(text, &end);
  if (end != text && number >= 0 && number <= 1e15 && sscanf(end, "%7s %c", unit, &more) < 2) {
    if (!*unit && number == 0) return 0;
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++)
      if (!strcasecmp(unit, UNITS[i].name)) return number * UNITS[i].seconds;
  }
  bspi_fail("%s %s is not valid. Give a time with its unit (s, ms, us, ns or ps), such as 1.5us.",
            option, text);
}

/* Stops early on what is no profile, which may have no end. */
static char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file) bspi_fail("%s: %s.", path, strerror(errno));
  char *bytes = NULL;
  size_t capacity = PROFILE_BLOCK / 2;
  *size = 0;
  do {
    bytes = bspi_reallocate(bytes, capacity *= 2, 1);
    *size += fread(bytes + *size, 1, capacity - *size, file);
  } while (*size == capacity && !memcmp(bytes, PROFILE_MAGIC, strlen(PROFILE_MAGIC)));
  if (ferror(file)) bspi_fail("%s: %s.", path, strerror(errno));
  fclose(file);
  return bytes;
}

static parameters_status read_parameters(const request *asked, const profile_head *head,
                                         parameters *machine, parameters_problem *problem) {
  if (asked->params) return bspi_read_parameters(asked->params, machine, problem);
  machine_key key = {.processes = (int)head->nprocs, .hosts = (int)head->hosts};
  snprintf(key.host, sizeof key.host, "%s", head->host);
  snprintf(key.transport, sizeof key.transport, "%s", head->transport);
  return bspi_find_parameters(&key, machine, problem);
}

/* Returns whether there are any. `*about` says which, or why not. */
static bool choose_parameters(const request *asked, const profile_head *head, parameters *machine,
                              char **about) {
  parameters stored = {0};
  if (!asked->g || !asked->l) {
    parameters_problem problem = {""};
    parameters_status status = read_parameters(asked, head, &stored, &problem);
    make_printable(problem.text);
    if (status == PARAMETERS_CUT) fprintf(stderr, "bspprof: %s\n", problem.text);
    if (status != PARAMETERS_READ && status != PARAMETERS_CUT) {
      if (asked->params) bspi_fail("%s", problem.text);
      if (asked->g || asked->l) bspi_fail("give both -g and -l, since %s", problem.text);
      *about = formatted("There is no prediction: %s", problem.text);
      return false;
    }
  }
  *machine = stored;
  if (asked->g || asked->l) {
    *machine = (parameters){.g = asked->g ? parse_time("-g", asked->g) : stored.g,
                            .l = asked->l ? parse_time("-l", asked->l) : stored.l,
                            .n_half = asked->g ? 0 : stored.n_half};
  }
  *about = formatted("Predicted is w + h g + l with g = %.3g ns a word and l = %s, %s%s.",
                     machine->g * 1e9, as_time(machine->l).text,
                     asked->g || asked->l ? "as given"
                     : asked->params      ? "from "
                                          : "as bspprobe saved them",
                     asked->params && !asked->g && !asked->l ? asked->params : "");
  return true;
}

static bool is_same_file(const char *one, const char *other) {
  struct stat first, second;
  return !stat(one, &first) && !stat(other, &second) && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

static void write_html(const request *asked, const analysis *found, const char *about_parameters) {
  if (is_same_file(asked->html, asked->profile))
    bspi_fail("%s is the profile. Give the page another name.", asked->html);
  json_t *data = page_data(found, about_parameters);
  char *title = formatted("Profile of %s", found->run->head.program);
  const char *problem = write_page(asked->html, title, data, profile_script);
  if (problem) bspi_fail("cannot write %s: %s.", asked->html, problem);
  free(title);
  json_decref(data);
}

int main(int argc, char **argv) {
  request asked = parse_arguments(argc, argv);
  size_t size;
  char *bytes = read_file(asked.profile, &size);
  profile run;
  char *problem = parse_profile(bytes, size, &run);
  if (problem) bspi_fail("%s: %s", asked.profile, problem);
  for (size_t i = 0; i < run.warnings.count; i++)
    fprintf(stderr, "bspprof: %s: %s\n", asked.profile, run.warnings.lines[i]);

  parameters machine;
  char *about_parameters;
  bool predicts = choose_parameters(&asked, &run.head, &machine, &about_parameters);
  analysis found = analyse(&run, predicts ? &machine : NULL);
  if (asked.html) write_html(&asked, &found, about_parameters);
  if (asked.csv)
    print_csv(stdout, &found);
  else if (asked.trace)
    print_trace(stdout, &found);
  else if (!asked.html)
    print_text(stdout, &found, about_parameters);
  if (fflush(stdout) || ferror(stdout)) bspi_fail("cannot print: %s.", strerror(errno));

  free_analysis(&found);
  free(about_parameters);
  free_profile(&run);
  free(bytes);
  return EXIT_SUCCESS;
}
