#include "bsp/groups.h"

#include "bsp/checks.h"
#include "bsp/collectives/collectives.h"
#include "bsp/collectives/rounds.h"
#include "bsp/queue.h"
#include "bsp/sync.h"
#include "bsp/unread.h"
#include "support/fail.h"
#include "support/memory.h"

typedef struct outer_machine {
  context saved;
  int color;
  bool by_begin; /* entered by bsp_begin, and not by a split */
} outer_machine;

/* ---- Entering ---- */

typedef struct {
  int color, key, pid;
} applicant;

static int by_key(const void *left, const void *right) {
  const applicant *a = left, *b = right;
  return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->pid - b->pid;
}

static team *form_team(applicant *all, int color) {
  int size = 0;
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++)
    if (all[pid].color == color) all[size++] = all[pid];
  qsort(all, (size_t)size, sizeof *all, by_key);
  int *pids = bspi_allocate((size_t)size, sizeof *pids);
  for (int i = 0; i < size; i++) pids[i] = all[i].pid;
  team *members = bspi_team_within(bspi_ctx.members, pids, size);
  free(pids);
  return members;
}

static void split(int color, int key, bool by_begin) {
  applicant own = {color, key, bspi_ctx.pid};
  applicant *all = bspi_allocate((size_t)bspi_ctx.nprocs, sizeof own);
  queue unread = bspi_set_unread_aside();
  bspi_allgather(SPLIT, &own, all, sizeof own);
  bspi_put_unread_in_front(unread);
  team *members = form_team(all, color);
  free(all);

  outer_machine *outer = bspi_allocate(1, sizeof *outer);
  *outer = (outer_machine){bspi_ctx, color, by_begin};
  bspi_open_context(members);
  bspi_ctx.outer = outer;
}

void bspx_split(int color, int key) {
  enter_section_call("bspx_split", CALLER);
  split(color, key, false);
}

bool bspi_begin_in_group(int nprocs, call_site site) {
  if (!bspi_ctx.outer) return false;
  enter_call("bsp_begin", site);
  if (bspi_ctx.pid == 0 && nprocs < bspi_ctx.nprocs)
    bspi_fail("%d processes were asked for, but a section inside a group takes all %d of the "
              "group. Pass bsp_nprocs(), or split off a smaller group.",
              nprocs, bspi_ctx.nprocs);
  split(bspi_ctx.outer->color, 0, true);
  return true;
}

/* ---- Leaving ---- */

static void return_to_outer(void) {
  outer_machine *outer = bspi_ctx.outer;
  bspi_close_context();
  bspi_ctx = outer->saved;
  free(outer);
}

void bspx_join(void) {
  enter_section_call("bspx_join", CALLER);
  if (!bspi_ctx.outer) bspi_fail("this process is in no group. Each join needs its bspx_split.");
  if (bspi_ctx.outer->by_begin)
    bspi_fail("the section that began inside this group has not ended. Call bsp_end first.");
  bspi_collect(begin_collective((terms){.kind = JOIN}, NULL, 0));
  end_collective();
  if (bspi_ctx.inbox.next)
    bspi_warn("%zu messages have just arrived in the group's queue, which ends here. Call bsp_sync "
              "and read them before the join.",
              messages_left(&bspi_ctx.inbox));
  return_to_outer();
}

static void abandon_group(void) {
  bspi_end_last_superstep(0);
  return_to_outer();
}

bool bspi_end_in_group(void) {
  const outer_machine *begun = bspi_ctx.outer;
  while (begun && !begun->by_begin) begun = begun->saved.outer;
  if (!begun) return false;
  for (const outer_machine *around = begun->saved.outer; bspi_ctx.outer != around;) abandon_group();
  return true;
}

void bspi_abandon_groups(void) {
  while (bspi_ctx.outer) abandon_group();
}

/* ---- For reports ---- */

static int outermost_pid(void) {
  const context *machine = &bspi_ctx;
  while (machine->outer) machine = &machine->outer->saved;
  return machine->pid;
}

bool bspi_is_registered_outside(const void *address) {
  for (const outer_machine *around = bspi_ctx.outer; around; around = around->saved.outer)
    if (slot_in(map_find(&around->saved.areas.map, address))) return true;
  return false;
}

group_name bspi_name_group(void) {
  group_name name = {""};
  if (bspi_ctx.outer)
    snprintf(name.text, sizeof name.text, " of group %d (process %d of the section)",
             bspi_ctx.outer->color, outermost_pid());
  return name;
}
