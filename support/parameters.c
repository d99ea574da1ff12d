/* Where parameters are kept. parameter_file.c reads and writes them. */
#include "support/parameters.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *const bspi_transfer_names[TRANSFER_KINDS] = {"put",   "hpput", "get",
                                                         "hpget", "send",  "hpsend"};

static const char *nonempty_variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static bool names_folder(const char *path) {
  struct stat about;
  return path[strlen(path) - 1] == '/' || (!stat(path, &about) && S_ISDIR(about.st_mode));
}

bool bspi_parameters_path(const machine_key *machine, char path[PARAMETERS_PATH_SIZE]) {
  char name[sizeof *machine + 64];
  snprintf(name, sizeof name, "%s-p%d-hosts%d-%s.params", machine->host, machine->processes,
           machine->hosts, machine->transport);
  for (char *letter = name; *letter; letter++)
    if (!isalnum((unsigned char)*letter) && !strchr("-_.", *letter)) *letter = '_';

  const char *chosen = nonempty_variable("BSP_PARAMS"), *home = nonempty_variable("HOME"),
             *configuration = nonempty_variable("XDG_CONFIG_HOME");
  int length = PARAMETERS_PATH_SIZE;
  if (chosen && !names_folder(chosen))
    length = snprintf(path, PARAMETERS_PATH_SIZE, "%s", chosen);
  else if (chosen)
    length = snprintf(path, PARAMETERS_PATH_SIZE, "%s%s%s", chosen,
                      chosen[strlen(chosen) - 1] == '/' ? "" : "/", name);
  else if (configuration && *configuration == '/') /* XDG's rule */
    length = snprintf(path, PARAMETERS_PATH_SIZE, "%s/superstep/%s", configuration, name);
  else if (home)
    length = snprintf(path, PARAMETERS_PATH_SIZE, "%s/.config/superstep/%s", home, name);
  return length < PARAMETERS_PATH_SIZE;
}

parameters_status bspi_find_parameters(const machine_key *machine, parameters *read,
                                       parameters_problem *problem) {
  char path[PARAMETERS_PATH_SIZE];
  if (!bspi_parameters_path(machine, path)) {
    snprintf(problem->text, sizeof problem->text,
             "there is no place for saved parameters. Set BSP_PARAMS or HOME.");
    return PARAMETERS_ABSENT;
  }
  parameters_status status = bspi_read_parameters(path, read, problem);
  if (status != PARAMETERS_ABSENT) return status;
  char option[64] = "";
  if (strcmp(machine->transport, "auto") != 0)
    snprintf(option, sizeof option, " --transports %s", machine->transport);
  snprintf(problem->text, sizeof problem->text,
           "no parameters are saved in %s. Measure them with `bsprun -n %d bspprobe%s --save`%s, "
           "or name a file in BSP_PARAMS.",
           path, machine->processes, option, machine->hosts > 1 ? " on the same hosts" : "");
  return status;
}
