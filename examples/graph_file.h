/* Reads the edges of a graph, for bfs.c. The file is one of:
 *
 * - Matrix Market, in coordinate format. Each entry is an edge, whatever its value.
 * - An edge list: two vertex numbers a line, between which are blanks, a comma or a semicolon.
 *   Further columns are ignored. The first line may name the columns, and # or % starts a comment.
 */
#ifndef GRAPH_FILE_H
#define GRAPH_FILE_H

#include "example.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_VERTEX = 500000000, MAX_LINE = 4096 };

typedef struct {
  size_t from, to;
} edge;

typedef struct {
  edge *edges;
  size_t edge_count, capacity;
  size_t vertex_bound; /* above every vertex number */
} graph;

typedef struct {
  FILE *stream;
  const char *name;
  long number;
  char line[MAX_LINE]; /* in lower case, and without quotes */
} graph_file;

static _Noreturn void refuse_line(const graph_file *file, const char *cause) {
  bsp_abort("%s:%ld: %s\n", file->name, file->number, cause);
}

/* Lines may end as on Unix, Windows or an old Mac. False at the end of the file. */
static bool read_line(graph_file *file) {
  size_t length = 0;
  int byte;
  bool quoted = false;
  file->number++;
  while ((byte = getc(file->stream)) != EOF && byte != '\n' && byte != '\r') {
    if (!byte) refuse_line(file, "this is not plain text. Unpack it, or save it as UTF-8.");
    if (length == MAX_LINE - 1) refuse_line(file, "the line is too long.");
    quoted ^= byte == '"';
    if (quoted && byte == ',') byte = '?'; /* "1,200" is not two columns */
    if (byte != '"') file->line[length++] = (char)tolower(byte);
    if (file->number == 1 && length == 3 && !memcmp(file->line, "\xef\xbb\xbf", 3)) length = 0;
  }
  file->line[length] = '\0';
  if (byte == '\r' && (byte = getc(file->stream)) != '\n') ungetc(byte, file->stream);
  if (ferror(file->stream)) bsp_abort("%s: %s.\n", file->name, strerror(errno));
  return length || !feof(file->stream);
}

/* Or empty. A spreadsheet's #N/A or #REF! is a lost vertex, and no comment. */
static bool is_comment(const char *line) {
  line += strspn(line, " \t,;");
  const size_t length = strcspn(line, " \t,;");
  if (*line == '#' && (!strncmp(line, "#n/a", 4) || strchr("!?", line[length - 1]))) return false;
  return strchr("#%", *line);
}

/* NumPy and pandas write 3 as 3.000000e+00 or 3.0. But 3.000 may mean three thousand. */
static bool read_whole_number(const char *text, size_t *number, char **end) {
  if (!isdigit((unsigned char)*text)) return false;
  const double value = fmin(strtod(text, end), 1e18);
  *number = (size_t)value;
  return value == floor(value) && !(*end - text > 4 && (*end)[-4] == '.');
}

/* Reads the first `count` columns. One kind of separator must follow each, or else "1,000 2" would
 * pass for an edge from 1 to 0. */
static bool read_numbers(const char *text, size_t *numbers, int count) {
  int separator = 0;
  for (int i = 0; i < count; i++) {
    text += strspn(text, " \t");
    char *end;
    if (!read_whole_number(text, &numbers[i], &end)) return false;
    text = end + strspn(end, " \t");
    if (strchr("#%", *text)) return i == count - 1;
    const int found = *text == ',' || *text == ';' ? *text++ : text > end ? ' ' : 0;
    if (!found || (separator && found != separator)) return false;
    separator = found;
  }
  return true;
}

/* From the banner of a Matrix Market file to its sizes: rows, columns and entries. */
static void read_sizes(graph_file *file, size_t sizes[3]) {
  if (!strstr(file->line, "coordinate"))
    refuse_line(file, "only the coordinate format lists edges.");
  while (read_line(file) && is_comment(file->line)) continue;
  if (!read_numbers(file->line, sizes, 3))
    refuse_line(file, "expected the numbers of rows, columns and entries.");
  if (sizes[0] != sizes[1]) refuse_line(file, "the matrix of a graph must be square.");
}

static void add_edge(graph *read, const size_t ends[2]) {
  if (read->edge_count == read->capacity) {
    read->capacity = 2 * read->capacity + 1024;
    edge *larger = realloc(read->edges, read->capacity * sizeof(edge));
    if (!larger) bsp_abort("No memory for %zu edges.\n", read->capacity);
    read->edges = larger;
  }
  read->edges[read->edge_count++] = (edge){ends[0], ends[1]};
  for (int i = 0; i < 2; i++)
    if (ends[i] >= read->vertex_bound) read->vertex_bound = ends[i] + 1;
}

/* Fills `read`, which starts as {0}. */
static void read_graph(FILE *stream, const char *name, graph *read) {
  graph_file file = {.stream = stream, .name = name};
  size_t sizes[3] = {0}, ends[2];
  bool is_matrix = false, has_begun = false;
  while (read_line(&file)) {
    if (!has_begun && strstr(file.line, "%matrixmarket")) {
      read_sizes(&file, sizes);
      is_matrix = has_begun = true;
      continue;
    }
    if (is_comment(file.line)) continue;
    const bool names_columns =
        !has_begun && isalpha((unsigned char)file.line[strspn(file.line, " \t")]);
    has_begun = true;
    if (names_columns) continue;
    if (!read_numbers(file.line, ends, 2))
      refuse_line(&file, "expected an edge: two whole numbers from 0, as in '3 14' or '3,14'.");
    if (is_matrix && (ends[0] - 1 >= sizes[0] || ends[1] - 1 >= sizes[1]))
      refuse_line(&file, "the entry lies outside the matrix, whose indices start at 1.");
    if (ends[0] > MAX_VERTEX || ends[1] > MAX_VERTEX)
      refuse_line(&file, "a vertex number is above 500000000. Number the vertices from 0.");
    add_edge(read, ends);
  }
  if (is_matrix && read->edge_count != sizes[2])
    bsp_abort("%s has %zu entries, but announces %zu. Is it whole?\n", name, read->edge_count,
              sizes[2]);
  if (!read->edge_count) bsp_abort("%s has no edges.\n", name);
}

#endif
