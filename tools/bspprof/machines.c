#include "tools/bspprof/machines.h"

#include <stdlib.h>
#include <strings.h>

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

static bool is_usable(parameters_status status, parameters_problem *problem) {
  make_printable(problem->text);
  if (status == PARAMETERS_CUT) fprintf(stderr, "bspprof: %s\n", problem->text);
  return status == PARAMETERS_READ || status == PARAMETERS_CUT;
}

static bool find_own(const profile_head *head, parameters *own, parameters_problem *problem) {
  machine_key key = {.processes = (int)head->nprocs, .hosts = (int)head->hosts};
  snprintf(key.host, sizeof key.host, "%s", head->host);
  snprintf(key.transport, sizeof key.transport, "%s", head->transport);
  return is_usable(bspi_find_parameters(&key, own, problem), problem);
}

static char *describe(const parameters *machine, const char *source) {
  const char *long_calls = machine->n_half > 0 || machine->curves[BY_PUT][IN_BLOCKS].count
                               ? " A word in a long call costs less."
                               : "";
  return formatted("Predicted is w + h g + l with g = %.3g ns a word and l = %s, from %s.%s",
                   machine->g * 1e9, as_time(machine->l).text, source, long_calls);
}

machines choose_machines(other_machine asked, const profile_head *head, char **about) {
  static parameters own, from_file, from_options;
  parameters_problem problem = {""};
  machines both = {.own = find_own(head, &own, &problem) ? &own : NULL};
  both.target = both.own;
  const char *source = "bspprobe";
  if (asked.params) {
    if (!is_usable(bspi_read_parameters(asked.params, &from_file, &problem), &problem))
      bspi_fail("%s", problem.text);
    both.target = &from_file;
    source = asked.params;
  }
  if (asked.g || asked.l) {
    if (!both.target && !(asked.g && asked.l))
      bspi_fail("give both -g and -l, since %s", problem.text);
    from_options.g = asked.g ? parse_time("-g", asked.g) : both.target->g;
    from_options.l = asked.l ? parse_time("-l", asked.l) : both.target->l;
    from_options.n_half = asked.g ? 0 : both.target->n_half;
    both.target = &from_options;
    source = "the options";
  }
  *about = both.target ? describe(both.target, source)
                       : formatted("There is no prediction: %s", problem.text);
  return both;
}
