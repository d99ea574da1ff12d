/* Makes a random program, has a command replay it on the runtime, and shrinks it if that fails. */
#include "generate.h"
#include "show.h"

#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char USAGE[] =
    "Usage: model [OPTION]... FILE [COMMAND...]\n"
    "Writes a program to FILE. COMMAND should replay it, as in: bsprun -n 2 replay FILE\n"
    "  -p PROCESSES  -s SEED  -n SUPERSTEPS\n"
    "  -l BYTES      the largest transfer\n"
    "  -D            no bsp_direct_get\n"
    "  -t SECONDS    the time for shrinking\n";

enum { MOST_CALLS_SHOWN = 200 };

static recipe wanted = {
    .seed = 1, .nprocs = 2, .supersteps = 1000, .largest = MEMORY_BYTES, .direct_gets = true};
static time_t shrinking_time = 30;
static const char *path;
static char **command;

static _Noreturn void give_up(const char *subject) {
  perror(subject);
  exit(2);
}

static void save(const program *calls) {
  FILE *file = fopen(path, "wb");
  if (!file || (calls->count && !fwrite(calls->items, calls->count * sizeof(call), 1, file)) ||
      fclose(file))
    give_up(path);
}

static bool passes(const program *calls, bool quietly) {
  save(calls);
  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  for (int stream = STDOUT_FILENO; quietly && stream <= STDERR_FILENO; stream++)
    posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_WRONLY, 0);
  pid_t child;
  int status;
  if (posix_spawnp(&child, *command, &silence, NULL, command, environ) ||
      waitpid(child, &status, 0) < 0)
    give_up(*command);
  posix_spawn_file_actions_destroy(&silence);
  return status == 0;
}

/* Calls that depended on those left out go too, and the results are computed afresh. */
static program without(const program *calls, size_t start, size_t end) {
  program rest = {0};
  machine *model = new_machine(wanted.nprocs);
  for (size_t i = 0; i < calls->count; i++)
    if (i < start || i >= end) attempt(model, calls->items[i], &rest);
  free_machine(model);
  return rest;
}

/* From the end, since all that follows the failure can go. */
static void drop_pieces(program *failing, size_t piece, time_t deadline) {
  for (size_t end = failing->count; end && time(NULL) < deadline;) {
    size_t start = end > piece ? end - piece : 0;
    program shorter = without(failing, start, end);
    if (passes(&shorter, true)) {
      free(shorter.items);
    } else {
      free(failing->items);
      *failing = shorter;
    }
    end = start;
  }
}

static void shrink(program *failing) {
  time_t deadline = time(NULL) + shrinking_time;
  for (size_t before = SIZE_MAX; failing->count < before;) {
    before = failing->count;
    for (size_t piece = before / 2; piece;
         piece = (piece < failing->count ? piece : failing->count) / 2)
      drop_pieces(failing, piece, deadline);
  }
  save(failing);
}

static void report(program *failing) {
  shrink(failing);
  for (size_t i = 0; i < failing->count && failing->count <= MOST_CALLS_SHOWN; i++)
    show_call(stderr, &failing->items[i], wanted.nprocs);
  fprintf(stderr,
          "Seed %" PRIu64 " fails (model -p %u -s %" PRIu64
          " -n %u -l %u%s). It shrank to %zu calls.\n",
          wanted.seed, wanted.nprocs, wanted.seed, wanted.supersteps, wanted.largest,
          wanted.direct_gets ? "" : " -D", failing->count);
}

static _Noreturn void show_usage(void) {
  fputs(USAGE, stderr);
  exit(2);
}

static uint32_t number(uint32_t least, uint32_t most) {
  char *end;
  unsigned long value = strtoul(optarg, &end, 10);
  if (end == optarg || *end || value < least || value > most) show_usage();
  return (uint32_t)value;
}

int main(int argc, char **argv) {
  for (int option; (option = getopt(argc, argv, "+p:s:n:l:Dt:")) != -1;) switch (option) {
    case 'p': wanted.nprocs = number(1, MAX_PROCESSES); break;
    case 's': wanted.seed = number(0, UINT32_MAX); break;
    case 'n': wanted.supersteps = number(1, UINT32_MAX); break;
    case 'l': wanted.largest = number(8, MEMORY_BYTES); break;
    case 'D': wanted.direct_gets = false; break;
    case 't': shrinking_time = number(0, UINT32_MAX); break;
    default: show_usage();
    }
  if (optind == argc) show_usage();
  path = argv[optind];
  command = argv + optind + 1;

  program calls = generate(wanted);
  if (!*command) save(&calls);
  bool failed = *command && !passes(&calls, false);
  if (failed) report(&calls);
  free(calls.items);
  return failed;
}
