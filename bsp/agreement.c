#include "bsp/agreement.h"

#include "bsp/checks.h"
#include "bsp/collectives/state.h"
#include "bsp/lines.h"
#include "bsp/stack.h"
#include "support/fail.h"
#include "support/memory.h"

#define NULL_AREA SIZE_MAX

typedef struct {
  uint64_t value; /* a push's size or NULL_AREA; a pop's slot, or ~serial for NULL */
  code_place site;
} stated_change;

/* One process's details, as it sends them to all. */
typedef struct {
  uint64_t ending;
  char call_name[32];
  terms arguments; /* of a collective */
  code_place site, tag_size_site;
  uint64_t tag_size, push_count, pop_count;
  stated_change changes[]; /* the pushes, then the pops */
} statement;

#define UNREGISTERED_POP "address %p is not registered%s"

static const change *find_bad_pop(void) {
  return has_changes(&bspi_ctx.areas) ? bspi_resolve_changes(&bspi_ctx.areas) : NULL;
}

uint64_t bspi_propose(void) {
  const change *pop = find_bad_pop();
  if (pop) {
    enter_call("bsp_pop_reg", pop->site);
    bspi_fail(UNREGISTERED_POP, pop->address, bspi_diagnose_address(pop->address).text);
  }
  return hash_word(bspi_digest_of_changes(&bspi_ctx.areas), bspi_ctx.next_tag_size);
}

void bspi_drop_proposals(void) {
  const change *pop = find_bad_pop();
  if (pop) {
    enter_call("bsp_pop_reg", pop->site);
    bspi_warn(UNREGISTERED_POP, pop->address, bspi_diagnose_address(pop->address).text);
  }
  bspi_ctx.areas.pushes.count = bspi_ctx.areas.pops.count = 0;
}

static void write_statement(statement *mine, uint64_t ending) {
  const registry *areas = &bspi_ctx.areas;
  *mine = (statement){.ending = ending,
                      .site = bspi_code_place(bspi_call.site),
                      .tag_size_site = bspi_code_place(bspi_ctx.tag_size_site),
                      .tag_size = bspi_ctx.next_tag_size,
                      .push_count = areas->pushes.count,
                      .pop_count = areas->pops.count};
  snprintf(mine->call_name, sizeof mine->call_name, "%s", bspi_call.name);
  if (ending > BY_END) mine->arguments = bspi_ctx.collective->agreed;
  stated_change *stated = mine->changes;
  for (size_t i = 0; i < areas->pushes.count; i++) {
    const change *push = &areas->pushes.changes[i];
    *stated++ =
        (stated_change){push->address ? push->size : NULL_AREA, bspi_code_place(push->site)};
  }
  for (size_t i = 0; i < areas->pops.count; i++) {
    const change *pop = &areas->pops.changes[i];
    *stated++ = (stated_change){pop_value(pop), bspi_code_place(pop->site)};
  }
}

/* Returns every process's statement, by pid. */
static const arrival *exchange_statements(uint64_t ending) {
  const registry *areas = &bspi_ctx.areas;
  size_t size =
      sizeof(statement) + (areas->pushes.count + areas->pops.count) * sizeof(stated_change);
  const char *first = NULL;
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++) {
    char *table = bspi_table(bspi_ctx.side_lane, pid, 0, size).base;
    if (first)
      memcpy(table, first, size);
    else
      write_statement((statement *)table, ending);
    first = table;
    bspi_post(bspi_ctx.side_lane, pid, size);
  }
  return bspi_exchange(bspi_ctx.side_lane, (vote){0})->arrivals;
}

static const statement *statement_of(const arrival *all, int pid) {
  return (const statement *)all[pid].data;
}

/* All processes find the same disagreement, and one is enough to report it. */
static void leave_report_to(int pid, const char *name, code_place site) {
  if (bspi_ctx.pid != pid) bspi_await_abort();
  if (name) enter_call(name, bspi_code_address(site));
}

static void compare_endings(const statement *first, const statement *other, int pid) {
  if (other->ending == first->ending) return;
  /* Whoever leaves is the likelier culprit, but only a call has a line to show. */
  leave_report_to(first->site && (first->ending == BY_END || !other->site) ? 0 : pid, NULL, 0);
  difference found = bspi_compare_terms(first->arguments, other->arguments);
  bspi_fail("process 0 is in %s%s%s%s, but process %d is in %s%s%s%s. All processes must %s.",
            first->call_name, first->site ? " at " : "",
            first->site ? line_of(first->site).text : "", found.with[0], pid, other->call_name,
            other->site ? " at " : "", other->site ? line_of(other->site).text : "", found.with[1],
            found.rule ? found.rule : "call bsp_sync equally often before they end");
}

static void compare_counts(const arrival *all, int pid, bool pops) {
  const statement *first = statement_of(all, 0), *other = statement_of(all, pid);
  size_t in_first = pops ? first->pop_count : first->push_count;
  size_t in_other = pops ? other->pop_count : other->push_count;
  if (in_first == in_other) return;
  int busier = in_first > in_other ? 0 : pid;
  const statement *longer = statement_of(all, busier);
  size_t extra = (pops ? longer->push_count : 0) + smaller(in_first, in_other);
  const char *name = pops ? "bsp_pop_reg" : "bsp_push_reg";
  source_line sync = line_of(longer->site);
  leave_report_to(busier, name, longer->changes[extra].site);
  bspi_fail("before the sync at %s, process 0 made %zu calls of %s, but process %d made %zu. All "
            "processes must push and pop in the same order; one with no part in an area passes "
            "NULL.",
            sync.text, in_first, name, pid, in_other);
}

static void compare_tag_sizes(const statement *first, const statement *other, int pid) {
  if (other->tag_size == first->tag_size) return;
  bool other_changed = other->tag_size != bspi_ctx.tag_size;
  leave_report_to(other_changed ? pid : 0, "bsp_set_tagsize",
                  (other_changed ? other : first)->tag_size_site);
  bspi_fail("the tag size becomes %zu on process 0, but %zu on process %d. All processes must set "
            "the same tag size in the same superstep.",
            (size_t)first->tag_size, (size_t)other->tag_size, pid);
}

static void learn_push(const arrival *all, size_t index) {
  size_t nprocs = (size_t)bspi_ctx.nprocs;
  stated_change mine = statement_of(all, bspi_ctx.pid)->changes[index];
  bool sizes_differ = false, sites_differ = false;
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++) {
    sizes_differ |= statement_of(all, pid)->changes[index].value != mine.value;
    sites_differ |= statement_of(all, pid)->changes[index].site != mine.site;
  }
  size_t *sizes = sizes_differ ? bspi_allocate(nprocs, sizeof *sizes) : NULL;
  code_place *sites = sites_differ ? bspi_allocate(nprocs, sizeof *sites) : NULL;
  for (int pid = 0; pid < bspi_ctx.nprocs && (sizes || sites); pid++) {
    stated_change theirs = statement_of(all, pid)->changes[index];
    if (sizes) sizes[pid] = theirs.value == NULL_AREA ? 0 : theirs.value;
    if (sites) sites[pid] = theirs.site;
  }
  bspi_note_differences(&bspi_ctx.areas, &bspi_ctx.areas.pushes.changes[index], sizes, sites,
                        mine.value == NULL_AREA && !sizes_differ);
}

static source_line registered_at(slot_number slot) {
  return line_of(bspi_ctx.areas.entries[slot].site);
}

/* The first process that pops an address says which registration the pops of NULL mean. */
static void learn_pop(const arrival *all, size_t index) {
  registry *areas = &bspi_ctx.areas;
  slot_number meant = 0;
  int namer = 0;
  change *own = &areas->pops.changes[index];
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++) {
    stated_change pop = statement_of(all, pid)->changes[areas->pushes.count + index];
    bool is_null = pop.value > UINT32_MAX;
    /* If all pop NULL, they can agree only on what all had pushed by then. */
    if (is_null) own->serial = smaller(own->serial, ~pop.value);
    if (is_null || pop.value == meant) continue;
    if (meant) {
      leave_report_to(pid, "bsp_pop_reg", pop.site);
      bspi_fail("process %d pops the area registered at %s, but process %d pops the one "
                "registered at %s. All processes must pop the same areas in the same order.",
                pid, registered_at((slot_number)pop.value).text, namer, registered_at(meant).text);
    }
    meant = (slot_number)pop.value;
    namer = pid;
  }
  if (!meant || own->address || bspi_resolve_null_pop(areas, own, meant)) return;
  enter_call("bsp_pop_reg", own->site);
  bspi_fail("process %d pops NULL, but process %d pops the area registered at %s, which is not "
            "NULL here. All processes must pop the same areas in the same order.",
            bspi_ctx.pid, namer, registered_at(meant).text);
}

void bspi_compare_proposals(uint64_t ending) {
  if (!bspi_call.site) bspi_locate_exit();
  const arrival *all = exchange_statements(ending);
  for (int pid = 1; pid < bspi_ctx.nprocs; pid++)
    compare_endings(statement_of(all, 0), statement_of(all, pid), pid);
  for (int pid = 1; pid < bspi_ctx.nprocs; pid++) {
    compare_counts(all, pid, false);
    compare_counts(all, pid, true);
    compare_tag_sizes(statement_of(all, 0), statement_of(all, pid), pid);
  }
  for (size_t i = 0; i < bspi_ctx.areas.pushes.count; i++) learn_push(all, i);
  for (size_t i = 0; i < bspi_ctx.areas.pops.count; i++) learn_pop(all, i);
}

static void resolve_pops_of_null_on_all(registry *areas) {
  for (size_t i = 0; i < areas->pops.count; i++) {
    change *pop = &areas->pops.changes[i];
    if (pop->slot || bspi_resolve_null_pop(areas, pop, 0)) continue;
    enter_call("bsp_pop_reg", pop->site);
    bspi_fail("all processes pop NULL, but no area is registered as NULL on all of them. A process "
              "that registered an address must pop that address.");
  }
}

void bspi_enact_proposals(void) {
  resolve_pops_of_null_on_all(&bspi_ctx.areas);
  bspi_commit_changes(&bspi_ctx.areas);
  bspi_ctx.tag_size = bspi_ctx.next_tag_size;
}
