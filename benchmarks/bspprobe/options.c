#include "benchmarks/bspprobe/options.h"

#include "config.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char USAGE[] =
    "Usage: bsprun -n P bspprobe [OPTION]...\n"
    "       bspprobe [-n P] [OPTION]...\n"
    "Measures r, g, l and n_half: a superstep of w flops and h words takes w/r + h g + l.\n"
    "\n"
    "  -n P              use P processes (default: all)\n"
    "  --calls LIST      put, hpput, get, hpget, send, hpsend, or all\n"
    "  --patterns LIST   total, shift, one-to-all, all-to-one, random, or all\n"
    "                    (default: every call in a total exchange, and puts in every pattern)\n"
    "  --transports LIST values of BSP_TRANSPORT to compare, under a launcher\n"
    "  --max-size SIZE   the largest h, in bytes or with K, M or G (default: 16M)\n"
    "  --seconds S       the time to take (default: 7, or 8 for several transports)\n"
    "  --json, --csv     print that instead of the table\n"
    "  --html FILE       also plot the times and the fitted lines\n"
    "  --save            store the parameters, for bspprof and for bsp_g, bsp_l, ...\n"
    "  --save-as FILE    store them in that file\n"
    "  --show FILE       print stored parameters, and measure nothing\n"
    "  --help, --version\n";

enum {
  CALLS = 256,
  PATTERNS,
  TRANSPORTS,
  MAX_SIZE,
  SECONDS,
  JSON,
  CSV,
  HTML,
  SAVE,
  SAVE_AS,
  SHOW,
  VERSION_OPTION
};

static const struct option LONG_OPTIONS[] = {{"nprocs", required_argument, NULL, 'n'},
                                             {"calls", required_argument, NULL, CALLS},
                                             {"patterns", required_argument, NULL, PATTERNS},
                                             {"transports", required_argument, NULL, TRANSPORTS},
                                             {"max-size", required_argument, NULL, MAX_SIZE},
                                             {"seconds", required_argument, NULL, SECONDS},
                                             {"json", no_argument, NULL, JSON},
                                             {"csv", no_argument, NULL, CSV},
                                             {"html", required_argument, NULL, HTML},
                                             {"save", no_argument, NULL, SAVE},
                                             {"save-as", required_argument, NULL, SAVE_AS},
                                             {"show", required_argument, NULL, SHOW},
                                             {"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, VERSION_OPTION},
                                             {0}};

static const char SEPARATORS[] = ", \t\r\n";

void refuse(const char *format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  fprintf(stderr, "bspprobe: %s\n", text);
  exit(2);
}

static _Noreturn void refuse_name(const char *option, const char *name, const char *const *names,
                                  int count) {
  char valid[128] = "";
  for (int i = 0; i < count; i++)
    snprintf(valid + strlen(valid), sizeof valid - strlen(valid), "%s, ", names[i]);
  refuse("%s cannot be '%s'. The valid values are: %sall.", option, name, valid);
}

/* A bit for each of `names` that the list holds. */
static unsigned parse_list(const char *option, char *list, const char *const *names, int count) {
  unsigned chosen = 0;
  for (const char *name = strtok(list, SEPARATORS); name; name = strtok(NULL, SEPARATORS)) {
    unsigned meant = strcasecmp(name, "all") ? 0 : (1U << count) - 1;
    for (int i = 0; i < count; i++)
      if (!strcasecmp(name, names[i])) meant = 1U << i;
    if (!meant) refuse_name(option, name, names, count);
    chosen |= meant;
  }
  if (!chosen) refuse_name(option, list, names, count);
  return chosen;
}

static void parse_transports(char *list, options *chosen) {
  if (!list[strspn(list, SEPARATORS)]) refuse("--transports needs a list, such as auto,alltoall.");
  for (const char *name = strtok(list, SEPARATORS); name; name = strtok(NULL, SEPARATORS)) {
    if (chosen->transport_count == MAX_TRANSPORTS)
      refuse("--transports takes %d names at most.", MAX_TRANSPORTS);
    chosen->transports[chosen->transport_count++] = name;
  }
}

static int parse_nprocs(const char *text) {
  char *end;
  const long count = strtol(text, &end, 10);
  if (*end || count < 1 || count > 1 << 30)
    refuse("-n must be a whole number from 1, not '%s'.", text);
  return (int)count;
}

static double parse_seconds(const char *text) {
  char *end;
  const double seconds = strtod(text, &end);
  if ((*end && strcasecmp(end, "s") != 0) || !(seconds >= 0.01 && seconds <= 3600))
    refuse("--seconds must be a number from 0.01 to 3600, not '%s'.", text);
  return seconds;
}

static size_t parse_max_size(const char *text) {
  static const char *const UNITS[] = {"",  "B",  "B",   "K", "KB", "KiB",
                                      "M", "MB", "MiB", "G", "GB", "GiB"};
  char *unit;
  const double number = strtod(text, &unit);
  for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++) {
    const double nbytes = number * (double)(1L << i / 3 * 10);
    if (!strcasecmp(unit + strspn(unit, " "), UNITS[i]) && nbytes >= 16 << 10 && nbytes <= 1 << 30)
      return (size_t)nbytes / WORD_BYTES;
  }
  refuse("--max-size must be from 16K to 1G, not '%s'.", text);
}

static void choose_trials(request *asked, unsigned calls, unsigned patterns) {
  for (transfer_kind call = 0; call < TRANSFER_KINDS; call++)
    for (pattern shape = 0; shape < PATTERN_COUNT; shape++) {
      const bool has_call = calls ? calls >> call & 1 : call == BY_PUT,
                 has_shape = patterns ? patterns >> shape & 1 : shape == TOTAL;
      asked->wanted[call][shape] =
          calls || patterns ? has_call && has_shape : has_call || has_shape;
    }
  asked->wanted[BY_PUT][TOTAL] = true;
}

options read_options(int argc, char **argv) {
  options chosen = {0};
  unsigned calls = 0, patterns = 0;
  int given = 0;
  for (int code; (code = getopt_long(argc, argv, "n:h", LONG_OPTIONS, NULL)) != -1; given++) {
    switch (code) {
    case 'n': chosen.nprocs = parse_nprocs(optarg); break;
    case CALLS: calls |= parse_list("--calls", optarg, bspi_transfer_names, TRANSFER_KINDS); break;
    case PATTERNS:
      patterns |= parse_list("--patterns", optarg, pattern_names, PATTERN_COUNT);
      break;
    case TRANSPORTS: parse_transports(optarg, &chosen); break;
    case MAX_SIZE: chosen.asked.max_h = parse_max_size(optarg); break;
    case SECONDS: chosen.asked.seconds = parse_seconds(optarg); break;
    case JSON:
    case CSV:
      if (chosen.format != AS_TEXT) refuse("give only one of --json and --csv.");
      chosen.format = code == JSON ? AS_JSON : AS_CSV;
      break;
    case HTML: chosen.page = optarg; break;
    case SAVE_AS: chosen.saved_as = optarg; __attribute__((fallthrough));
    case SAVE: chosen.saves = true; break;
    case SHOW: chosen.shown = optarg; break;
    case 'h': fputs(USAGE, stdout); exit(EXIT_SUCCESS);
    case VERSION_OPTION: puts("bspprobe (Superstep) " PACKAGE_VERSION); exit(EXIT_SUCCESS);
    default: refuse("try --help.");
    }
  }
  if (optind < argc)
    refuse("'%s' is not an option. %s", argv[optind],
           chosen.saves ? "To name the file, use --save-as." : "Try --help.");
  if (chosen.shown && given > 1) refuse("--show goes with no other option.");

  /* Several transports share the time. */
  if (chosen.transport_count > 1 && !calls && !patterns) calls = ~0U;
  choose_trials(&chosen.asked, calls, patterns);
  if (!chosen.transport_count) chosen.transport_count = 1;
  if (chosen.asked.seconds <= 0) chosen.asked.seconds = chosen.transport_count > 1 ? 8 : 7;
  chosen.asked.seconds /= chosen.transport_count;
  return chosen;
}
