/* The one reader and writer of the parameter file. */
#include "support/parameters.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char MAGIC[] = "superstep-parameters", BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
enum { LINE_SIZE = 2048, MAX_COUNT = 1 << 30 };
/* So that no prediction overflows. */
#define MAX_NUMBER 1e30

typedef enum { TEXT, COUNT, RATE, NUMBER, CURVE } value_type;

typedef struct {
  const char *name;
  value_type type;
  bool required;
  size_t offset, size;
  const char *remark;
} field;

#define MEMBER(member) offsetof(parameters, member), sizeof(((parameters *)0)->member)
/* clang-format off */
#define CURVES(name, kind)                                                                         \
  {name ".words", CURVE, false, MEMBER(curves[kind][IN_WORDS]), NULL},                             \
  {name ".tiny", CURVE, false, MEMBER(curves[kind][IN_TINY_CALLS]), NULL},                         \
  {name ".short", CURVE, false, MEMBER(curves[kind][IN_SHORT_CALLS]), NULL},                       \
  {name ".medium", CURVE, false, MEMBER(curves[kind][IN_MEDIUM_CALLS]), NULL},                     \
  {name ".long", CURVE, false, MEMBER(curves[kind][IN_LONG_CALLS]), NULL},                         \
  {name ".blocks", CURVE, false, MEMBER(curves[kind][IN_BLOCKS]), NULL},                           \
  {name ".calling", CURVE, false, MEMBER(calling[kind]), NULL}
/* clang-format on */

static const field FIELDS[] = {
    {"host", TEXT, false, MEMBER(machine.host), NULL},
    {"processes", COUNT, false, MEMBER(machine.processes), NULL},
    {"hosts", COUNT, false, MEMBER(machine.hosts), NULL},
    {"transport", TEXT, false, MEMBER(machine.transport), NULL},
    {"doubt", TEXT, false, MEMBER(doubt), NULL},
    {"r", RATE, true, MEMBER(r), "flop/s"},
    {"l", NUMBER, true, MEMBER(l), "seconds"},
    {"g", NUMBER, true, MEMBER(g), "seconds a word of 8 bytes, with a call for each word"},
    {"n_half", NUMBER, false, MEMBER(n_half), "words"},
    CURVES("put", BY_PUT),
    CURVES("hpput", BY_HPPUT),
    CURVES("get", BY_GET),
    CURVES("hpget", BY_HPGET),
    CURVES("send", BY_SEND),
    CURVES("hpsend", BY_HPSEND),
};
enum { FIELD_COUNT = sizeof FIELDS / sizeof *FIELDS };

/* ---- Reading ---- */

typedef struct {
  FILE *file;
  const char *name;
  parameters_problem *problem;
  long line_number;
  char line[LINE_SIZE];
  bool line_is_whole;
  bool seen[FIELD_COUNT];
} reader;

/* Always false. Control characters from the file must not reach a terminal. */
static __attribute__((format(printf, 2, 3))) bool refuse(reader *from, const char *format, ...) {
  char cause[360], place[24] = "";
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  for (char *letter = cause; *letter; letter++)
    if (iscntrl((unsigned char)*letter)) *letter = '?';
  if (from->line_number) snprintf(place, sizeof place, ":%ld", from->line_number);
  snprintf(from->problem->text, sizeof from->problem->text, "%s%s: %s", from->name, place, cause);
  return false;
}

static char *trim(char *text) {
  while (isspace((unsigned char)*text)) text++;
  size_t length = strlen(text);
  while (length && isspace((unsigned char)text[length - 1])) text[--length] = '\0';
  return text;
}

static bool read_line(reader *from) {
  size_t length = 0;
  int byte;
  from->line_number++;
  while ((byte = getc(from->file)) != EOF && byte != '\n' && byte != '\r') {
    if (!byte)
      return refuse(from, "this is not plain text. If it is a parameter file, save it as UTF-8.");
    if (length == LINE_SIZE - 1)
      return refuse(from, "the line is longer than %d bytes.", LINE_SIZE - 1);
    from->line[length++] = (char)byte;
    /* Text that is pasted from a page has no-break spaces. */
    if (length >= 2 && !memcmp(from->line + length - 2, "\xc2\xa0", 2))
      from->line[--length - 1] = ' ';
  }
  from->line[length] = '\0';
  from->line_is_whole = byte != EOF;
  if (byte == '\r' && (byte = getc(from->file)) != '\n') ungetc(byte, from->file);
  if (!ferror(from->file)) return true;
  from->line_number = 0;
  return refuse(from, "%s.", strerror(errno));
}

/* The next line that says something, less its comment and blanks; "" at the end; NULL if bad. */
static char *next_statement(reader *from) {
  for (;;) {
    if (!read_line(from)) return NULL;
    char *text = from->line;
    if (from->line_number == 1 && !strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
      text += strlen(BYTE_ORDER_MARK);
    text[strcspn(text, "#")] = '\0';
    text = trim(text);
    if (*text || !from->line_is_whole) return text;
  }
}

/* Takes a number that is not negative off the front of `*text`. */
static bool take_number(char **text, double *number) {
  char *start = *text;
  *number = strtod(start, text);
  return *text != start && *number >= 0 && *number <= MAX_NUMBER;
}

static bool is_count(char *text, int *count) {
  char *end;
  long number = strtol(text, &end, 10);
  *count = (int)number;
  return !*end && number >= 1 && number <= MAX_COUNT;
}

static bool parse_curve(reader *from, const char *name, char *text, cost_curve *curve) {
  cost_curve found = {0};
  for (; *text; text = trim(text), found.count++) {
    char *point = text;
    double h, seconds;
    if (!take_number(&text, &h) || *text++ != ':' || !take_number(&text, &seconds) ||
        (*text && !isspace((unsigned char)*text)) || (h > 0 && h < 1))
      return refuse(from, "%s has '%.*s', which is not WORDS:SECONDS, such as 64:1.5e-6.", name,
                    (int)strcspn(point, " \t"), point);
    if (found.count == MAX_CURVE_POINTS)
      return refuse(from, "%s has more than %d points.", name, MAX_CURVE_POINTS);
    if (found.count && h <= found.points[found.count - 1].h)
      return refuse(from, "the points of %s do not ascend at %g words.", name, h);
    found.points[found.count].h = h;
    found.points[found.count].seconds = seconds;
  }
  if (found.count < 2) return refuse(from, "%s needs at least two points.", name);
  *curve = found;
  return true;
}

static bool parse_value(reader *from, const field *entry, char *text, void *value) {
  switch (entry->type) {
  case TEXT:
    if (strlen(text) >= entry->size)
      return refuse(from, "%s is longer than %zu bytes.", entry->name, entry->size - 1);
    for (const char *letter = text; *letter; letter++)
      if (iscntrl((unsigned char)*letter))
        return refuse(from, "%s holds a control character.", entry->name);
    memcpy(value, text, strlen(text) + 1);
    return true;
  case COUNT:
    return is_count(text, value) ||
           refuse(from, "%s is '%.40s', and must be a whole number from 1.", entry->name, text);
  case CURVE: return parse_curve(from, entry->name, text, value);
  default: break;
  }
  char *rest = text;
  if (take_number(&rest, value) && !*rest && (entry->type != RATE || *(double *)value > 0))
    return true;
  return refuse(from,
                "%s is '%.40s'. It must be a number %s 0, written as 1.5e-6 is, with no "
                "unit: %s.",
                entry->name, text, entry->type == RATE ? "above" : "from", entry->remark);
}

static bool parse_statement(reader *from, char *text, parameters *read) {
  char *equals = strchr(text, '=');
  if (!equals) return refuse(from, "'%.40s' is not NAME = VALUE.", text);
  *equals = '\0';
  const char *name = trim(text);
  for (const field *entry = FIELDS; entry < FIELDS + FIELD_COUNT; entry++) {
    if (strcasecmp(name, entry->name) != 0) continue;
    if (from->seen[entry - FIELDS]) return refuse(from, "%s is given twice.", entry->name);
    from->seen[entry - FIELDS] = true;
    return parse_value(from, entry, trim(equals + 1), (char *)read + entry->offset);
  }
  return refuse(from,
                "there is no parameter '%.40s'. The names are r, l, g, n_half, host, "
                "processes, hosts, transport, doubt, and curves such as put.words.",
                name);
}

static bool parse_heading(reader *from) {
  char *text = next_statement(from);
  if (!text) return false;
  if (!*text) {
    from->line_number = 0;
    return refuse(from, "the file is empty.");
  }
  int version;
  if (!from->line_is_whole && !strncasecmp(text, MAGIC, strnlen(text, strlen(MAGIC))))
    return refuse(from, "the file is cut short in its first line.");
  if (strncasecmp(text, MAGIC, strlen(MAGIC)) != 0 || !is_count(text + strlen(MAGIC), &version))
    return refuse(from, "this is not a parameter file, which begins with '%s %d'.", MAGIC,
                  PARAMETERS_VERSION);
  return version <= PARAMETERS_VERSION ||
         refuse(from,
                "the file has version %d, and is newer than this Superstep, which reads "
                "version %d. Upgrade, or measure again.",
                version, PARAMETERS_VERSION);
}

static const char *first_missing(const reader *from) {
  for (int i = 0; i < FIELD_COUNT; i++)
    if (FIELDS[i].required && !from->seen[i]) return FIELDS[i].name;
  return NULL;
}

static bool parse_ending(reader *from) {
  const char *missing = first_missing(from);
  if (missing) return refuse(from, "the file ends with no value for %s.", missing);
  const char *text = next_statement(from);
  return text && (!*text || refuse(from, "'%.40s' comes after the line 'end'.", text));
}

static parameters_status parse(reader *from, parameters *read) {
  if (!parse_heading(from)) return PARAMETERS_BAD;
  for (;;) {
    char *text = next_statement(from);
    if (!text) return PARAMETERS_BAD;
    if (!strcasecmp(text, "end")) return parse_ending(from) ? PARAMETERS_READ : PARAMETERS_BAD;
    if (!from->line_is_whole) break; /* its number may have lost its exponent */
    if (!parse_statement(from, text, read)) return PARAMETERS_BAD;
  }
  const char *missing = first_missing(from);
  if (missing)
    refuse(from, "the file is cut short, before the value of %s.", missing);
  else
    refuse(from, "the file is cut short: its last line is not 'end'.");
  return missing ? PARAMETERS_BAD : PARAMETERS_CUT;
}

parameters_status bspi_parse_parameters(FILE *file, const char *name, parameters *read,
                                        parameters_problem *problem) {
  reader from = {.file = file, .name = name, .problem = problem};
  *read = (parameters){0};
  /* The program may have chosen a locale with a decimal comma. */
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), theirs = uselocale(plain);
  parameters_status status = parse(&from, read);
  uselocale(theirs);
  freelocale(plain);
  return status;
}

parameters_status bspi_read_parameters(const char *path, parameters *read,
                                       parameters_problem *problem) {
  FILE *file = fopen(path, "re");
  if (!file) {
    int cause = errno;
    *read = (parameters){0};
    snprintf(problem->text, sizeof problem->text, "%s: %s.", path, strerror(cause));
    return cause == ENOENT ? PARAMETERS_ABSENT : PARAMETERS_BAD;
  }
  parameters_status status = bspi_parse_parameters(file, path, read, problem);
  fclose(file);
  return status;
}

/* ---- Writing ---- */

static void write_text(FILE *file, const char *name, const char *text) {
  if (!*text) return;
  fprintf(file, "%s = ", name);
  for (; *text; text++) putc(*text == '#' || iscntrl((unsigned char)*text) ? '_' : *text, file);
  putc('\n', file);
}

static void write_curve(FILE *file, const char *name, const cost_curve *curve) {
  if (curve->count < 2) return;
  fprintf(file, "%s =", name);
  for (int i = 0; i < curve->count; i++)
    fprintf(file, " %.17g:%.4g", curve->points[i].h, curve->points[i].seconds);
  putc('\n', file);
}

void bspi_write_parameters(FILE *file, const parameters *saved) {
  fprintf(file, "%s %d\n", MAGIC, PARAMETERS_VERSION);
  for (const field *entry = FIELDS; entry < FIELDS + FIELD_COUNT; entry++) {
    const void *value = (const char *)saved + entry->offset;
    switch (entry->type) {
    case TEXT: write_text(file, entry->name, value); break;
    case CURVE: write_curve(file, entry->name, value); break;
    case COUNT:
      if (*(const int *)value) fprintf(file, "%s = %d\n", entry->name, *(const int *)value);
      break;
    default: fprintf(file, "%s = %.4g # %s\n", entry->name, *(const double *)value, entry->remark);
    }
  }
  fputs("end\n", file);
}
