#include "support/settings.h"

#include "support/fail.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

settings bspi_settings;

typedef enum { CHOICE, SWITCH, COUNT, BYTES, FILE_NAME } setting_type;

typedef struct {
  const char *name;
  long *value;
  setting_type type;
  const char *preset;
  const char *help;
  const char *choices; /* for CHOICE, separated by ", " */
  long least, most;    /* for COUNT and BYTES */
} setting;

static const setting SETTINGS[] = {
    {"BSP_TRANSPORT", &bspi_settings.transport, CHOICE, "auto",
     "how tables travel between the ranks of a launcher",
     .choices = "auto, alltoall, sparse, twolevel"},
    {"BSP_CHUNK", &bspi_settings.chunk, BYTES, "4M",
     "the most that one MPI call moves between two processes", .least = 1, .most = 1L << 30},
    {"BSP_NPROCS", &bspi_settings.nprocs, COUNT, "0",
     "what bsp_nprocs reports before a bare start; 0 means the usable cores", .least = 0,
     .most = MAX_FORKED_PROCESSES},
    {"BSP_BIND", &bspi_settings.bind, CHOICE, "auto", "how processes are placed on cores",
     .choices = "auto, cores, none"},
    {"BSP_GLOBALS", &bspi_settings.globals, SWITCH, "1",
     .help = "carry the globals that process 0 has changed to the other ranks"},
    {"BSP_CHECK", &bspi_settings.check, SWITCH, "0",
     .help = "warn of conflicting transfers, lost messages and syncs at different lines"},
    {"BSP_TIMEOUT", &bspi_settings.timeout, COUNT, "0",
     "the seconds that a superstep may last before the job is ended; 0 means any", .least = 0,
     .most = 1000000},
    {"BSP_PROFILE", &bspi_settings.profile, FILE_NAME, "0",
     .help = "record the supersteps in the file that this names, for bspprof"},
    {"BSP_PROFILE_STEPS", &bspi_settings.profile_steps, COUNT, "0",
     "the most supersteps that a profile holds in full; 0 chooses by the number of processes",
     .least = 0, .most = 1L << 24},
    {"BSP_VERBOSE", &bspi_settings.verbose, SWITCH, "0",
     .help = "print the settings, hosts and transport at bsp_begin"},
};
enum { SETTING_COUNT = sizeof SETTINGS / sizeof *SETTINGS };

/* Alternately off and on. */
static const char SWITCH_WORDS[] = "0, 1, off, on, no, yes, false, true";

/* A value less the blanks around it. */
typedef struct {
  const char *text;
  int length;
} word;

static word trim(const char *text) {
  while (isspace((unsigned char)*text)) text++;
  size_t length = strlen(text);
  while (length && isspace((unsigned char)text[length - 1])) length--;
  return (word){text, (int)length};
}

static long position_in(const char *choices, word value) {
  for (long position = 0; *choices; position++) {
    size_t length = strcspn(choices, ",");
    if (length == (size_t)value.length && !strncasecmp(choices, value.text, length))
      return position;
    choices += length;
    choices += strspn(choices, ", ");
  }
  return -1;
}

static long parse_choice(const char *name, const char *choices, word value) {
  long position = position_in(choices, value);
  if (position < 0)
    bspi_fail("%s=%.*s is not valid. The valid values are: %s.", name, value.length, value.text,
              choices);
  return position;
}

static long parse_number(const setting *entry, word value) {
  char *end;
  long number = strtol(value.text, &end, 10);
  bool valid = end != value.text;
  word unit = trim(end);
  if (unit.length) {
    long position = position_in("K, KB, KiB, M, MB, MiB, G, GB, GiB", unit);
    valid = valid && entry->type == BYTES && position >= 0 &&
            !__builtin_mul_overflow(number, 1024L << position / 3 * 10, &number);
  }
  if (!valid || number < entry->least || number > entry->most)
    bspi_fail("%s=%.*s is not valid. The valid values are the whole numbers from %ld to %ld%s.",
              entry->name, value.length, value.text, entry->least, entry->most,
              entry->type == BYTES ? ", in bytes or with K, M or G" : "");
  return number;
}

static long parse(const setting *entry, word value) {
  switch (entry->type) {
  case CHOICE: return parse_choice(entry->name, entry->choices, value);
  case SWITCH: return parse_choice(entry->name, SWITCH_WORDS, value) % 2;
  case FILE_NAME: return position_in(SWITCH_WORDS, value) % 2 != 0;
  default: return parse_number(entry, value);
  }
}

static word typed_for(const setting *entry) {
  const char *text = getenv(entry->name);
  word value = trim(text ? text : "");
  return value.length ? value : trim(entry->preset);
}

static const setting *setting_of(const long *value) {
  const setting *entry = SETTINGS;
  while (entry->value != value) entry++;
  return entry;
}

void bspi_read_settings(void) {
  gethostname(bspi_settings.host, sizeof bspi_settings.host - 1);
  for (const setting *entry = SETTINGS; entry < SETTINGS + SETTING_COUNT; entry++)
    *entry->value = parse(entry, typed_for(entry));
}

int bspi_nprocs_setting(void) {
  const setting *entry = setting_of(&bspi_settings.nprocs);
  return (int)parse(entry, typed_for(entry));
}

/* Whether two names differ by at most `edits` letters added, dropped or changed. */
static bool is_near(const char *typed, const char *name, int edits) {
  while (*name && toupper((unsigned char)*typed) == *name) typed++, name++;
  bool typed_ends = !*typed || *typed == '=';
  if (typed_ends && !*name) return true;
  return edits && ((*name && is_near(typed, name + 1, edits - 1)) ||
                   (!typed_ends && is_near(typed + 1, name, edits - 1)) ||
                   (!typed_ends && *name && is_near(typed + 1, name + 1, edits - 1)));
}

static const setting *nearest_setting(const char *variable) {
  for (int edits = 0; edits <= 2; edits++)
    for (const setting *entry = SETTINGS; entry < SETTINGS + SETTING_COUNT; entry++)
      if (is_near(variable, entry->name, edits)) return entry;
  return NULL;
}

/* Other software uses BSP_ too, so only a near miss is worth a word. */
void bspi_warn_of_misspelt_settings(void) {
  for (char **variable = environ; variable && *variable; variable++) {
    const setting *meant = strncasecmp(*variable, "BSP_", 4) ? NULL : nearest_setting(*variable);
    if (meant && !getenv(meant->name))
      bspi_warn("%.*s is not a setting. Did you mean %s?", (int)strcspn(*variable, "="), *variable,
                meant->name);
  }
}

void bspi_name_profile(char *name, size_t size) {
  word value = typed_for(setting_of(&bspi_settings.profile));
  if (position_in(SWITCH_WORDS, value) >= 0) value = trim("run.prof");
  snprintf(name, size, "%.*s", value.length, value.text);
}

static word choice_at(const char *choices, long position) {
  for (long skipped = 0; skipped < position; skipped++) choices = strchr(choices, ' ') + 1;
  return (word){choices, (int)strcspn(choices, ",")};
}

void bspi_name_transport(long transport, char *name, size_t size) {
  word choice = choice_at(setting_of(&bspi_settings.transport)->choices, transport);
  snprintf(name, size, "%.*s", choice.length, choice.text);
}

static void print_value(FILE *stream, const setting *entry) {
  if (entry->type != CHOICE) {
    fprintf(stream, "%ld", *entry->value);
    return;
  }
  word choice = choice_at(entry->choices, *entry->value);
  fprintf(stream, "%.*s", choice.length, choice.text);
}

void bspi_print_settings(FILE *stream) {
  for (const setting *entry = SETTINGS; entry < SETTINGS + SETTING_COUNT; entry++) {
    fprintf(stream, "  %s=", entry->name);
    print_value(stream, entry);
    fprintf(stream, " (%s; default %s)\n", entry->help, entry->preset);
  }
}
