/* One HTML file that needs no network: Chart.js, page.js, a tool's data and the tool's script. */
#ifndef TOOLS_PAGE_PAGE_H
#define TOOLS_PAGE_PAGE_H

#include <jansson.h>

/* Defines the string `name` as a file's text. The compiler does not list the file among the
 * object's prerequisites, so the Makefile must. A file of ours is SOURCE_DIRECTORY "tools/...". */
#define EMBED_TEXT(name, path)                                                                     \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");          \
  extern __attribute__((visibility("hidden"))) const char name[] /* NOLINT: a declarator */

/* `script` finds `data` under that name, and builds the page with the functions of page.js.
 * Returns NULL, or else why the file could not be written. */
const char *write_page(const char *path, const char *title, const json_t *data, const char *script);

#endif
