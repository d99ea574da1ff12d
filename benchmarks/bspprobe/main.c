/* bspprobe: a section for each transport, and then the reports. docs/probe.md is the manual. */
#include "benchmarks/bspprobe/fit.h"
#include "benchmarks/bspprobe/options.h"
#include "benchmarks/bspprobe/report.h"

#include <bspx.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only process 0 has these two. */
static options chosen;
static int current;

static survey surveys[MAX_TRANSPORTS];

static void run_section(void) {
  bsp_begin(chosen.nprocs);
  const char *wanted = chosen.transports[current];
  if (bsp_pid() == 0 && wanted && strcasecmp(wanted, bspx_get_machine().transport) != 0)
    bsp_abort("bspprobe: the transport %s needs a launcher, as in: bsprun -n %d bspprobe ...",
              wanted, bsp_nprocs());
  bspx_broadcast(0, &chosen.asked, &chosen.asked, sizeof chosen.asked);
  bspx_broadcast(0, &current, &current, sizeof current);
  measure(&chosen.asked, &surveys[current]);
  bsp_end();
}

/* Returns the processes available. Asking for them has the library check the name. */
static int select_transport(const char *name) {
  if (name) setenv("BSP_TRANSPORT", name, 1);
  return bsp_nprocs();
}

static bool complain(const char *what, const char *problem) {
  if (problem) fprintf(stderr, "bspprobe: cannot write %s: %s.\n", what, problem);
  return !problem;
}

/* A failure shows when the file is opened. */
static void make_folders_above(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, 0777);
    *slash = '/';
  }
}

static bool write_parameters(const char *path, const survey *found) {
  FILE *file = fopen(path, "w");
  if (!file) return false;
  const parameters machine = as_parameters(found);
  bspi_write_parameters(file, &machine);
  const bool failed = ferror(file);
  return !fclose(file) && !failed;
}

/* By way of a draft, so that a full disk does not cost the parameters that were saved before. A
 * link or a device must stay what it is. */
static bool save(const survey *found) {
  char path[PARAMETERS_PATH_SIZE], draft[PARAMETERS_PATH_SIZE + 16];
  bspi_parameters_path(&found->machine, path);
  make_folders_above(path);
  snprintf(draft, sizeof draft, "%s.%d", path, (int)getpid());
  struct stat about;
  const bool is_special = !lstat(path, &about) && !S_ISREG(about.st_mode);
  if (is_special ? write_parameters(path, found)
                 : write_parameters(draft, found) && !rename(draft, path)) {
    fprintf(stderr, "Saved in %s\n", path);
    return true;
  }
  complain(path, strerror(errno));
  if (!is_special) unlink(draft);
  return false;
}

static void check_place_to_save(void) {
  if (chosen.saved_as && !*chosen.saved_as) refuse("--save-as needs the name of a file.");
  if (chosen.saved_as) setenv("BSP_PARAMS", chosen.saved_as, 1);
  char one[PARAMETERS_PATH_SIZE], another[PARAMETERS_PATH_SIZE];
  if (!bspi_parameters_path(&(machine_key){.transport = "one"}, one) ||
      !bspi_parameters_path(&(machine_key){.transport = "another"}, another))
    refuse("there is no place to save in. Use --save-as, or set HOME.");
  if (chosen.transport_count > 1 && !strcmp(one, another))
    refuse("%s can hold only one transport's parameters. Name a folder, with a final '/'.", one);
}

static bool show(const char *path) {
  parameters machine;
  parameters_problem problem;
  const parameters_status status = bspi_read_parameters(path, &machine, &problem);
  if (status == PARAMETERS_READ || status == PARAMETERS_CUT) print_parameters(&machine);
  if (status != PARAMETERS_READ) fprintf(stderr, "bspprobe: %s\n", problem.text);
  return status == PARAMETERS_READ;
}

static bool report(int count) {
  bool worked = true;
  switch (chosen.format) {
  case AS_TEXT: print_tables(surveys, count); break;
  case AS_CSV: print_csv(surveys, count); break;
  case AS_JSON: worked = complain("the report", print_json(surveys, count));
  }
  if (fflush(stdout) || ferror(stdout)) worked = complain("the report", strerror(errno));
  if (chosen.page) worked &= complain(chosen.page, write_plots(chosen.page, surveys, count));
  for (int i = 0; i < count && chosen.saves; i++) worked &= save(&surveys[i]);
  return worked;
}

int main(int argc, char **argv) {
  /* These would add to g and l, and one would overwrite the profile of the user's program. */
  unsetenv("BSP_PROFILE");
  unsetenv("BSP_CHECK");
  /* The section sends what it needs, and so works in a stripped program too. */
  setenv("BSP_GLOBALS", "off", 1);
  bsp_init(run_section, argc, argv);

  chosen = read_options(argc, argv);
  if (chosen.shown) return show(chosen.shown) ? EXIT_SUCCESS : EXIT_FAILURE;
  if (chosen.saves) check_place_to_save();
  const int count = chosen.transport_count;
  for (int i = 0; i < count; i++) {
    const int available = select_transport(chosen.transports[i]);
    if (!chosen.nprocs) chosen.nprocs = available;
  }
  for (current = 0; current < count; current++) {
    select_transport(chosen.transports[current]);
    run_section();
    evaluate(&surveys[current]);
  }
  return report(count) ? EXIT_SUCCESS : EXIT_FAILURE;
}
