/* bspprof: shows the profile that a run with BSP_PROFILE=FILE leaves. */
#include "config.h"
#include "tools/bspprof/machines.h"
#include "tools/bspprof/outputs.h"
#include "tools/page/page.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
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
  const char *profile, *html;
  other_machine other;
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
    case 'P': asked.other.params = optarg; break;
    case 'g': asked.other.g = optarg; break;
    case 'l': asked.other.l = optarg; break;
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

  char *about_parameters;
  analysis found = analyse(&run, choose_machines(asked.other, &run.head, &about_parameters));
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
