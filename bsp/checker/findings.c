/* Printing each finding once for its lines, whichever processes make it. */
#include "bsp/checker/state.h"
#include "bsp/report.h"

#include <stdarg.h>
#include <stdio.h>

typedef LIST_OF(uint64_t) key_set;

/* These outlast a machine, so that a later section or group does not repeat them. */
static key_set topics_met, findings_printed;

static bool add_key(key_set *keys, uint64_t key) {
  for (size_t i = 0; i < keys->count; i++)
    if (keys->items[i] == key) return false;
  APPEND(*keys, key);
  return true;
}

static uint64_t key_of(finding_kind kind, uint64_t one, uint64_t other) {
  return hash_word(hash_word(hash_word(0, kind), smaller(one, other)), larger(one, other));
}

bool bspi_is_news(topic about) {
  return add_key(&topics_met, key_of(about.kind, about.site, about.other_site));
}

void bspi_add_finding(checker *self, topic about, const char *name, int pid, const char *format,
                      ...) {
  finding found = {0};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(found.text, sizeof found.text, format, arguments);
  va_end(arguments);
  source_line line = line_of(about.site);
  report_line whole =
      bspi_compose_report(about.site ? line.text : NULL, "warning: ", name, pid, found.text);
  memcpy(found.text, whole.text, smaller(strlen(whole.text), sizeof found.text - 1));
  found.key = key_of(about.kind, hash_text(line.text), hash_text(line_of(about.other_site).text));
  APPEND(self->findings, found);
}

void bspi_print_findings(checker *self) {
  size_t size = self->findings.count * sizeof(finding);
  self->findings.count = 0;
  if (size) {
    memcpy(bspi_table(bspi_ctx.side_lane, 0, 0, size).base, self->findings.items, size);
    bspi_post(bspi_ctx.side_lane, 0, size);
  }
  enum { HAS_FINDINGS = DIGESTS_DIFFER << 1 };
  const delivery *all = bspi_exchange(bspi_ctx.side_lane, (vote){0, size ? HAS_FINDINGS : 0});
  if (!all->flags) return;
  for (int i = 0; i < all->count; i++) {
    const finding *found = (const finding *)all->arrivals[i].data;
    for (size_t j = 0; j < all->arrivals[i].size / sizeof *found; j++)
      if (add_key(&findings_printed, found[j].key)) bspi_write_report(found[j].text);
  }
  /* Nobody goes on, perhaps to crash, before they have been printed. */
  bspi_exchange(bspi_ctx.side_lane, (vote){0});
}
