#include "tools/page/page.h"

#include "config.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#ifdef CHARTJS
EMBED_TEXT(page_chartjs, CHARTJS);
EMBED_TEXT(page_style, SOURCE_DIRECTORY "tools/page/page.css");
EMBED_TEXT(page_script, SOURCE_DIRECTORY "tools/page/page.js");

static void write_title(FILE *page, const char *title) {
  for (; *title; title++) {
    if (strchr("<&", *title))
      fprintf(page, "&#%d;", *title);
    else
      putc(*title, page);
  }
}

/* In JSON a '<' stands only inside strings, where it could end the script element. */
static int write_json(const char *text, size_t length, void *page) {
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '<')
      fputs("\\u003c", page);
    else
      putc(text[i], page);
  }
  return 0;
}

const char *write_page(const char *path, const char *title, const json_t *data,
                       const char *script) {
  FILE *page = fopen(path, "w");
  if (!page) return strerror(errno);
  fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n<title>",
        page);
  write_title(page, title);
  fprintf(page, "</title>\n<style>\n%s</style>\n<body>\n", page_style);
  fputs("<script id=\"data\" type=\"application/json\">", page);
  bool failed = json_dump_callback(data, write_json, page, JSON_COMPACT | JSON_REAL_PRECISION(9));
  fprintf(page, "</script>\n<script>\n%s\n</script>\n<script>\n%s\n%s</script>\n", page_chartjs,
          page_script, script);
  failed |= ferror(page) != 0;
  return fclose(page) || failed ? strerror(errno) : NULL;
}
#else
const char *write_page(const char *path, const char *title, const json_t *data,
                       const char *script) {
  (void)path, (void)title, (void)data, (void)script;
  return "this build has no Chart.js. Install libjs-chart.js, and configure and build again";
}
#endif
