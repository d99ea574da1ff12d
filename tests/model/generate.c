/* A program is a series of spells, each with a size of transfer and a mix of calls of its own.
 * Calls are proposed with little care: the machine turns down the wrong ones. */
#include "generate.h"

#include "collectives.h"

#include <assert.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(...)                                                                                \
  ((const uint32_t[]){__VA_ARGS__})[below(LENGTH(((const uint32_t[]){__VA_ARGS__})))]

typedef struct {
  unsigned weight;
  uint32_t size;       /* most transfers are close to this */
  unsigned actions;    /* the most for each process in a superstep */
  unsigned supersteps; /* the most */
} spell_kind;

/* The sizes are those at which the runtime changes its ways. */
static const spell_kind SPELLS[] = {
    {4, 8, 0, 150},       /* long enough for blocks to be given back */
    {4, 8, 1, 150},       /* the same, while they are still in use */
    {24, 8, 12, 20},      /* scalars */
    {24, 48, 2, 20},      /* the first line of an envelope */
    {24, 624, 3, 20},     /* a whole envelope */
    {12, 4 << 10, 6, 10}, /* loans to oneself; a few fill a stage */
    {8, 8 << 10, 3, 10},  /* past the stage */
    {4, 32 << 10, 3, 5},  /* a whole stage */
    {10, 64 << 10, 3, 5}, /* short records, small blocks, and loans by MPI */
    {4, 256 << 10, 3, 4}, /* bursts */
    {3, 2 << 20, 2, 3},   /* loans to a neighbour */
};
enum { MOST_WEIGHT = 24 };

static recipe wanted;
static machine *model;
static program made;
static uint64_t draws;

static struct {
  spell_kind kind;
  unsigned supersteps_left;
  uint32_t window;  /* addresses and offsets lie below this */
  uint32_t calls;   /* a bit for each call_kind that may come */
  uint32_t hot_pid; /* most transfers go there, unless it is EVERYONE */
  bool changes, delays, collectives;
} spell;

/* C leaves open the order of a call's arguments and of initialisers, so each draw has a statement
 * to itself. */
static uint32_t below(uint64_t bound) {
  assert(bound);
  return (uint32_t)(mix(mix(mix(1, wanted.seed), ++draws), 0) % bound);
}

static bool one_in(unsigned odds) { return below(odds) == 0; }

static uint32_t least(uint32_t left, uint32_t right) { return left < right ? left : right; }

static bool propose(call next) { return attempt(model, next, &made); }

static uint8_t any_pid(void) { return (uint8_t)below(model->nprocs); }

static uint32_t any_size(void) {
  uint32_t size = spell.kind.size;
  switch (below(8)) {
  case 0: size = ONE_OF(0, 1, 4, 8, 16); break;
  case 1: size = below(2 * size + 2); break;
  case 2:
  case 3: size += below(3) - 1; break;
  case 4: size = size == 8 ? 4 : size + below(size); break;
  /* With its record and the table's ending, such a transfer ends near the edge. */
  default: size -= size == 8 ? 0 : below(48);
  }
  return least(size, wanted.largest);
}

static uint32_t any_offset(uint32_t most) {
  uint32_t offset = below(least(most, spell.window) + 1);
  return one_in(2) ? offset : offset & ~7U;
}

static uint32_t any_address(uint32_t size) {
  return !size && one_in(2) ? NULL_ADDRESS : any_offset(MEMORY_BYTES - least(size, MEMORY_BYTES));
}

/* ---- Calls that all make ---- */

static void push_area(bool roomy) {
  call push = {.kind = PUSH, .pid = EVERYONE};
  /* Few addresses, so that registrations hide one another. */
  push.local = one_in(2) ? ONE_OF(0, 8, 13, 64) : below(256);
  push.size = roomy ? spell.window + 2 * spell.kind.size : ONE_OF(0, 1, 8, 100, 5000, 600000);
  push.size = least(push.size, MEMORY_BYTES - 4096);
  if (one_in(2)) push.address_step = (uint16_t)ONE_OF(1, 8, 24);
  if (one_in(3)) push.size_step = (uint16_t)ONE_OF(1, 8, 50);
  if (!roomy && one_in(2)) push.null_on = one_in(3) ? UINT32_MAX : below(UINT32_MAX);
  propose(push);
}

static const registration *any_registration(void) {
  size_t count = model->registrations.count;
  if (!count) return NULL;
  return &model->registrations.items[one_in(2) ? count - 1 : below(count)];
}

static void pop_area(void) {
  const registration *entry = any_registration();
  if (!entry) return;
  call pop = entry->push;
  pop.kind = POP;
  propose(pop);
}

static void change_something(void) {
  if (one_in(4))
    propose((call){.kind = SET_TAGSIZE,
                   .pid = EVERYONE,
                   .size = ONE_OF(0, 0, 1, 3, 4, 4, 5, 8, 8, 12, 16, 17, 100, 700)});
  else if (below(24) < model->registrations.count)
    pop_area();
  else
    push_area(false);
}

/* ---- Calls that one makes ---- */

static call new_transfer(call_kind kind, uint8_t pid) {
  call next = {.kind = (uint8_t)kind, .pid = pid};
  next.other = spell.hot_pid == EVERYONE || one_in(4) ? any_pid() : (uint8_t)spell.hot_pid;
  next.size = any_size();
  next.local = any_address(next.size);
  return next;
}

static void maybe_take_from_queue(call *next) {
  const process *caller = &model->processes[next->pid];
  if (caller->taken == caller->queue.count || one_in(2)) return;
  propose((call){.kind = HPMOVE, .pid = next->pid});
  next->local = IN_QUEUE;
  next->size = caller->held.items[caller->held.count - 1].size;
}

static void overwrite(uint8_t pid, uint32_t address, uint32_t size) {
  propose((call){
      .kind = FILL, .pid = pid, .local = address, .size = size, .pattern = below(UINT32_MAX)});
}

static void disturb_run(call *next) {
  if (one_in(6)) next->local -= next->size;
  if (one_in(4)) next->size = any_size();
  if (one_in(8)) next->other = any_pid();
  if (next->kind != DIRECT_GET && one_in(8))
    propose((call){.kind = SEND, .pid = next->pid, .other = next->other});
  if (one_in(8)) next->area = area_on(&any_registration()->push, next->pid).address;
}

/* Mostly each piece continues the last at both ends, so that the runtime merges them. */
static void continue_run(call next) {
  uint32_t total = 0;
  bool broken = one_in(2); /* an unbroken run can outgrow a record */
  for (unsigned left = one_in(3) ? below(100) : below(6); left && total < 150000; left--) {
    next.offset += next.size;
    next.local += next.size;
    if (broken) disturb_run(&next);
    total += next.size;
    if (total > 2 * wanted.largest || !propose(next)) return;
  }
}

static bool try_transfer(call next) {
  const registration *entry = any_registration();
  if (!entry) return false;
  next.area = area_on(&entry->push, next.pid).address;
  entry = named_by(model, next.pid, next.area);
  uint32_t room = entry ? area_on(&entry->push, next.other).size : 0;
  if (room < next.size) return false;
  next.offset = any_offset(room - next.size);
  if (room <= 2 * spell.window && one_in(8)) next.offset = room - next.size;
  if (!propose(next)) return false;
  if (next.local >= IN_QUEUE) return true;
  if (one_in(4)) continue_run(next);
  if (one_in(4)) overwrite(next.pid, next.local, next.size);
  return true;
}

static void transfer_something(call_kind kind, uint8_t pid) {
  call next = new_transfer(kind, pid);
  if (kind == PUT || kind == HPPUT) maybe_take_from_queue(&next);
  for (int tries = 0; tries < 8 && !try_transfer(next); tries++)
    if (next.local != IN_QUEUE) next.local = any_address(next.size);
}

static void send_something(call_kind kind, uint8_t pid) {
  call next = new_transfer(kind, pid);
  maybe_take_from_queue(&next);
  next.tag = any_address(model->tag_size);
  if (propose(next) && one_in(4)) overwrite(pid, next.local, next.size);
}

static void read_messages(uint8_t pid) {
  const process *caller = &model->processes[pid];
  for (unsigned left = below(6); left; left--) {
    call next = {.kind = (uint8_t)ONE_OF(QSIZE, GET_TAG, MOVE, MOVE, HPMOVE), .pid = pid};
    if (next.kind == MOVE && caller->taken < caller->queue.count) {
      uint32_t size = caller->queue.items[caller->taken].size;
      next.size = one_in(2) ? size : below(2 * size + 2);
    }
    next.local = any_address(next.size);
    propose(next);
  }
}

static void act(uint8_t pid) {
  call_kind kind;
  do kind = (call_kind)below(FILL + 1);
  while (!(spell.calls >> kind & 1));
  if (kind == FILL) {
    uint32_t size = any_size();
    overwrite(pid, any_address(size), size);
  } else if (kind == MOVE) {
    read_messages(pid);
  } else if (kind == SEND || kind == HPSEND) {
    send_something(kind, pid);
  } else {
    transfer_something(kind, pid);
  }
}

/* Some delays are long enough to send the others to sleep. */
static void maybe_delay(void) {
  if (!spell.delays || one_in(2)) return;
  uint8_t pid = any_pid();
  propose((call){.kind = DELAY, .pid = pid, .size = one_in(16) ? 2000 + below(500) : below(100)});
}

/* ---- Supersteps ---- */

static spell_kind any_spell_kind(void) {
  for (;;) {
    spell_kind kind = SPELLS[below(LENGTH(SPELLS))];
    if (below(MOST_WEIGHT) < kind.weight && kind.size <= wanted.largest) return kind;
  }
}

static void begin_spell(void) {
  static const call_kind OPTIONAL[] = {PUT, HPPUT, GET, HPGET, DIRECT_GET, SEND, HPSEND, MOVE};
  spell.kind = any_spell_kind();
  spell.supersteps_left = 2 + below(spell.kind.supersteps);
  /* A narrow window makes overlaps, and a wide one leaves room for hp calls. */
  spell.window = least(spell.kind.size * ONE_OF(2, 8, 40), (1 << 20) + 2 * spell.kind.size);
  spell.calls = 1U << FILL;
  for (size_t i = 0; i < LENGTH(OPTIONAL); i++)
    if (one_in(2)) spell.calls |= 1U << OPTIONAL[i];
  /* Such spells are dear and few, and other calls would crowd out the loans. */
  if (spell.kind.size >= 2 << 20 && !one_in(4)) spell.calls = 1U << HPPUT | 1U << HPGET;
  if (!wanted.direct_gets) spell.calls &= ~(1U << DIRECT_GET);
  spell.hot_pid = one_in(3) ? any_pid() : EVERYONE;
  spell.changes = spell.kind.actions > 1 && one_in(3);
  spell.collectives = spell.kind.actions && one_in(3);
  spell.delays = spell.kind.actions > 1 && one_in(4);
  for (int tries = 0; tries < 4 && model->registrations.count > 8; tries++) pop_area();
  if (one_in(2)) change_something();
  push_area(true);
}

/* Reading all memory costs more than most supersteps, so mostly a check ends a little past the last
 * byte that should have changed. */
static void check_processes(bool wholly) {
  for (uint8_t pid = 0; pid < (uint8_t)model->nprocs; pid++) {
    uint32_t size = least(model->processes[pid].write_end + 512, MEMORY_BYTES);
    propose((call){.kind = CHECK_MEMORY, .pid = pid, .size = wholly ? MEMORY_BYTES : size});
    propose((call){.kind = QSIZE, .pid = pid});
  }
}

static bool try_collective(void) {
  call next = {.kind = COLLECTIVE, .pid = EVERYONE, .other = any_pid()};
  next.variant = one_in(4) ? ALLREDUCE : below(VARIANT_COUNT);
  next.size = least(any_size(), MEMORY_BYTES / model->nprocs);
  next.local = any_offset(MEMORY_BYTES - next.size * model->nprocs);
  next.area = one_in(4) ? next.local : any_offset(MEMORY_BYTES - next.size * model->nprocs);
  return propose(next);
}

/* A group starts with no areas, and a spell may have a pid that the next machine lacks. */
static bool try_split_or_join(void) {
  call next = {.kind = model->outer && !one_in(4) ? JOIN : SPLIT, .pid = EVERYONE};
  next.members = below(UINT32_MAX);
  if (one_in(2)) next.members |= below(UINT32_MAX);
  if (!propose(next)) return false;
  spell.supersteps_left = 0;
  return true;
}

/* Returns whether the same processes go on. */
static bool end_superstep(void) {
  if (one_in(model->outer ? 24 : 96) && try_split_or_join()) return false;
  if (!spell.collectives || one_in(3) || !try_collective())
    propose((call){.kind = SYNC, .pid = EVERYONE});
  return true;
}

/* The sources of hp calls are free as soon as the sync returns. A late copy reads the end last. */
static void sync_and_reuse_sources(void) {
  program reuses = {0};
  for (uint8_t pid = 0; pid < (uint8_t)model->nprocs; pid++) {
    const use_list *uses = &model->processes[pid].uses.unordered;
    for (const use *past = uses->items; past && past < uses->items + uses->count; past++)
      if (!past->writes && past->bytes.size >= 4096)
        APPEND(reuses, (call){.kind = FILL,
                              .pid = pid,
                              .local = past->bytes.address + past->bytes.size - 8,
                              .size = 8,
                              .pattern = below(UINT32_MAX)});
  }
  if (!end_superstep()) reuses.count = 0;
  for (size_t i = 0; i < reuses.count; i++) propose(reuses.items[i]);
  free(reuses.items);
}

static void add_superstep(void) {
  if (!spell.supersteps_left) begin_spell();
  spell.supersteps_left--;
  maybe_delay();
  for (unsigned left = below(spell.kind.actions * model->nprocs + 1); left; left--) {
    if (spell.changes && one_in(model->nprocs + 1)) change_something();
    act(any_pid());
  }
  maybe_delay();
  /* Late, when the senders may be in the next sync. Some queues stay unread. */
  for (uint8_t pid = 0; pid < (uint8_t)model->nprocs; pid++)
    if (model->processes[pid].queue.count && !one_in(8))
      propose((call){.kind = CHECK_QUEUE, .pid = pid});
  sync_and_reuse_sources();
}

/* The others wait in bsp_end. */
static void end_with_direct_gets(void) {
  uint8_t pid = any_pid();
  propose((call){.kind = DELAY, .pid = pid, .size = 1000});
  for (int i = 0; i < 4; i++) transfer_something(DIRECT_GET, pid);
  propose((call){.kind = CHECK_MEMORY, .pid = pid, .size = MEMORY_BYTES});
}

program generate(recipe chosen) {
  wanted = chosen;
  model = new_machine(wanted.nprocs);
  made = (program){0};
  draws = spell.supersteps_left = 0;
  for (unsigned left = wanted.supersteps; left--;) {
    add_superstep();
    check_processes(left % 2048 == 0);
  }
  if (wanted.direct_gets) end_with_direct_gets();
  free_machine(model);
  return made;
}
