#include "bsp/collectives/spread.h"

static void offer_to_host(collective *op, const char *bytes, size_t nbytes, size_t offset) {
  const layout *hosts = &op->hosts;
  int host = hosts->host_of[bspi_ctx.pid];
  for (int seat = 0; seat < count_on(hosts, host); seat++)
    bspi_offer(op, pid_on(hosts, host, seat), bytes, nbytes, offset);
}

static bool is_sent_directly(const collective *op, size_t largest_part) {
  return op->hosts.host_count == 1 || (largest_part <= TINY_BYTES && bspi_ctx.nprocs <= MAX_FAN);
}

static void send_directly(collective *op, const char *bytes, size_t nbytes, size_t offset,
                          char *target) {
  for (int pid = 0; nbytes && pid < bspi_ctx.nprocs; pid++)
    bspi_offer(op, pid, bytes, nbytes, offset);
  deliver(op, target);
}

/* ---- From one process ---- */

void bspi_hand_round(collective *op, bool has_it, char *target, size_t nbytes) {
  if (has_it) offer_to_host(op, target, nbytes, 0);
  bspi_deliver_on_host(op, target);
}

/* One process on each host, its head, gets the data first. The root is head 0. */
typedef struct {
  int root, count;
  int own; /* -1 if this process is no head */
  const char *const *bytes;
  char *target;
  size_t nbytes;
} broadcast;

static int head_pid(const collective *op, const broadcast *cast, long head) {
  int host = (int)((op->hosts.host_of[cast->root] + head) % cast->count);
  return head ? pid_on(&op->hosts, host, 0) : cast->root;
}

static void descend_tree(collective *op, const broadcast *cast, int fan) {
  for (long reached = 1; reached < cast->count; reached *= fan) {
    if (cast->own >= 0 && cast->own < reached)
      for (long head = cast->own + reached; head < reached * fan && head < cast->count;
           head += reached)
        bspi_offer(op, head_pid(op, cast, head), cast->own ? cast->target : *cast->bytes,
                   cast->nbytes, 0);
    deliver(op, cast->target);
  }
}

static void offer_slice(collective *op, const broadcast *cast, int slice, const char *whole,
                        int head) {
  size_t share = cast->nbytes / (size_t)(cast->count - 1), start = share * (size_t)(slice - 1);
  bspi_offer(op, head_pid(op, cast, head), whole + start,
             slice == cast->count - 1 ? cast->nbytes - start : share, start);
}

/* The root deals a slice to each other head, which passes that on to the rest. */
static void deal_and_swap(collective *op, const broadcast *cast) {
  for (int head = 1; cast->own == 0 && head < cast->count; head++)
    offer_slice(op, cast, head, *cast->bytes, head);
  deliver(op, cast->target);
  for (int head = 1; cast->own > 0 && head < cast->count; head++)
    if (head != cast->own) offer_slice(op, cast, cast->own, cast->target, head);
  deliver(op, cast->target);
}

void bspi_spread_from(collective *op, int root, const char *const *bytes, char *target,
                      size_t nbytes) {
  int pid = bspi_ctx.pid;
  if (is_sent_directly(op, nbytes) || !nbytes) {
    send_directly(op, *bytes, pid == root ? nbytes : 0, 0, target);
    return;
  }
  const layout *hosts = &op->hosts;
  int count = hosts->host_count, root_host = hosts->host_of[root];
  broadcast cast = {root,  count,  (hosts->host_of[pid] - root_host + count) % count,
                    bytes, target, nbytes};
  if (head_pid(op, &cast, cast.own) != pid) cast.own = -1;

  if (pid == root) offer_to_host(op, *bytes, nbytes, 0);
  if (count > fan_for(nbytes) && nbytes / (size_t)count >= 1024)
    deal_and_swap(op, &cast);
  else
    descend_tree(op, &cast, fan_for(nbytes));

  bool all_have_it = count_on(hosts, root_host) + count - 1 == bspi_ctx.nprocs;
  if (!all_have_it) bspi_hand_round(op, cast.own > 0, target, nbytes);
}

/* ---- From all processes ---- */

/* The process on `host` through which the part of `pid` enters it. They take turns. */
static int relay_for(const layout *hosts, int host, int turn) {
  return pid_on(hosts, host, turn % count_on(hosts, host));
}

static size_t part_bytes(const collective *op, int pid) {
  return op->bounds[pid + 1] - op->bounds[pid];
}

void bspi_spread_parts(collective *op, const char *own, char *target) {
  const layout *hosts = &op->hosts;
  int pid = bspi_ctx.pid, nprocs = bspi_ctx.nprocs, own_host = hosts->host_of[pid];
  size_t largest = 0;
  for (int other = 0; other < nprocs; other++)
    if (part_bytes(op, other) > largest) largest = part_bytes(op, other);
  if (!needs_relays(hosts) || is_sent_directly(op, largest)) {
    send_directly(op, own, part_bytes(op, pid), op->bounds[pid], target);
    return;
  }

  int own_turn = hosts->starts[own_host];
  while (hosts->pids[own_turn] != pid) own_turn++;
  offer_to_host(op, own, part_bytes(op, pid), op->bounds[pid]);
  for (int host = 0; host < hosts->host_count; host++)
    if (host != own_host)
      bspi_offer(op, relay_for(hosts, host, own_turn), own, part_bytes(op, pid), op->bounds[pid]);
  deliver(op, target);

  for (int turn = 0; turn < nprocs; turn++) {
    int far = hosts->pids[turn];
    if (hosts->host_of[far] != own_host && relay_for(hosts, own_host, turn) == pid)
      offer_to_host(op, target + op->bounds[far], part_bytes(op, far), op->bounds[far]);
  }
  bspi_deliver_on_host(op, target);
}
