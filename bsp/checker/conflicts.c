/* Findings about bytes that two parties use in one superstep. */
#include "bsp/checker/state.h"

#include <stdio.h>
#include <stdlib.h>

#define HP_RULE "Both ends of an hp call must be left alone until bsp_sync returns."

static const char *role_of(const memory_use *end) { return end->writes ? "target" : "source"; }

typedef struct {
  char text[300];
} description;

static description describe_bytes(const memory_use *within, const char *first, size_t size) {
  description said;
  if (within->slot) {
    size_t offset = (size_t)(first - bspi_ctx.areas.bases[within->slot]);
    snprintf(said.text, sizeof said.text,
             "bytes %zu..%zu of the area that process %d registered at %s", offset,
             offset + size - 1, bspi_ctx.pid,
             line_of(bspi_ctx.areas.entries[within->slot].site).text);
  } else {
    snprintf(said.text, sizeof said.text, "%zu bytes at %p on process %d", size,
             (const void *)first, bspi_ctx.pid);
  }
  return said;
}

void bspi_find_changed_ends(checker *self) {
  for (size_t i = 0; i < self->unbuffered_ends.count; i++) {
    memory_use *end = &self->unbuffered_ends.items[i];
    if (!memcmp(end->at, end->data, end->size)) continue;
    memcpy(end->data, end->at, end->size); /* so that no transfer is blamed for it */
    topic about = {CHANGED, end->from.site, bspi_code_place(bspi_call.site)};
    if (bspi_is_news(about))
      bspi_add_finding(self, about, bspi_name_of(end->from.kind), bspi_ctx.pid,
                       "its %s changed between the call and the sync at %s. " HP_RULE, role_of(end),
                       line_of(about.other_site).text);
  }
}

void bspi_find_changed_areas(checker *self) {
  for (size_t i = 0; i < self->accesses.count; i++) {
    memory_use *end = &self->accesses.items[i];
    if (!is_unbuffered(end->from.kind)) continue;
    if (!end->writes) end->data = bspi_keep(self, end->at, end->size);
    const char *former = bspi_former_bytes(self, end);
    /* A process that reaches its own memory may have changed it before the call. */
    if (end->from.pid == bspi_ctx.pid || !former || !memcmp(former, end->at, end->size)) continue;
    topic about = {CHANGED_AFAR, end->from.site, bspi_code_place(bspi_call.site)};
    if (bspi_is_news(about))
      bspi_add_finding(self, about, bspi_name_of(end->from.kind), end->from.pid,
                       "its %s, %s, changed in this superstep, before the sync at %s. " HP_RULE,
                       role_of(end), describe_bytes(end, end->at, end->size).text,
                       line_of(about.other_site).text);
  }
}

/* `later` starts no earlier. */
static void compare(checker *self, const memory_use *earlier, const memory_use *later) {
  char *end = earlier->at + earlier->size;
  if (later->at >= end || !(earlier->writes || later->writes)) return;
  size_t size = smaller((size_t)(end - later->at), later->size);
  if (!memcmp(earlier->data + (later->at - earlier->at), later->data, size)) return;

  bool swap =
      is_unbuffered(later->from.kind) && (!is_unbuffered(earlier->from.kind) || !later->writes);
  const memory_use *first = swap ? later : earlier, *second = swap ? earlier : later;
  topic about = {OVERWRITTEN, first->from.site, second->from.site};
  if (!bspi_is_news(about)) return;
  const char *name = bspi_name_of(first->from.kind), *other = bspi_name_of(second->from.kind);
  description bytes = describe_bytes(first->slot ? first : second, later->at, size);
  if (is_unbuffered(first->from.kind))
    bspi_add_finding(self, about, name, first->from.pid,
                     "its %s, %s, is also written by the %s at %s on process %d. " HP_RULE,
                     role_of(first), bytes.text, other, line_of(about.other_site).text,
                     second->from.pid);
  else
    bspi_add_finding(self, about, name, first->from.pid,
                     "it and the %s at %s on process %d write different values to %s. One value is "
                     "lost; give each transfer bytes of its own.",
                     other, line_of(about.other_site).text, second->from.pid, bytes.text);
}

static int by_address(const void *left, const void *right) {
  const memory_use *first = left, *second = right;
  if (first->at != second->at) return (uintptr_t)first->at < (uintptr_t)second->at ? -1 : 1;
  return first->from.pid - second->from.pid;
}

static bool are_alike(const memory_use *left, const memory_use *right) {
  return left->from.site == right->from.site && left->writes == right->writes;
}

/* A sweep by address. Of each line's accesses, the one that reaches furthest stands for all. */
void bspi_find_conflicts(checker *self) {
  for (size_t i = 0; i < self->unbuffered_ends.count; i++)
    if (!self->unbuffered_ends.items[i].writes)
      APPEND(self->accesses, self->unbuffered_ends.items[i]);
  memory_use *all = self->accesses.items;
  qsort(all, self->accesses.count, sizeof *all, by_address);

  use_list furthest = {0};
  for (const memory_use *next = all; next < all + self->accesses.count; next++) {
    if (!next->data) continue;
    memory_use *alike = NULL;
    for (size_t i = 0; i < furthest.count; i++) {
      compare(self, &furthest.items[i], next);
      if (are_alike(&furthest.items[i], next)) alike = &furthest.items[i];
    }
    if (!alike)
      APPEND(furthest, *next);
    else if (next->at + next->size > alike->at + alike->size)
      *alike = *next;
  }
  free(furthest.items);
}
