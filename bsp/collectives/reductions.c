/* Reductions and scans. How operands are bracketed depends on the number of processes and on the
 * sizes, and never on the transport or the hosts, so floating-point results repeat. */
#include "bsp/checks.h"
#include "bsp/collectives/collectives.h"
#include "bsp/collectives/spread.h"
#include "support/fail.h"
#include "support/memory.h"

enum { ONE_PHASE_BYTES = 8 << 10, SMALLEST_SLICE = 256, SLICE_BYTES = 16 << 10 };

/* A stretch of the arrays, which are reduced one stretch after another so as to stay in cache. */
typedef struct {
  collective *op;
  const reducer *how;
  char *target; /* of the stretch; NULL on a process that gets no result */
  size_t start, nbytes, count;
} stretch;

static const char *own_operand(const stretch *part) { return part->op->source + part->start; }

/* ---- Combining ---- */

static OUT_OF_LINE void call_user(const reducer *how, char *result, const char *left,
                                  const char *right, size_t count) {
  call ours = bspi_call;
  uint64_t superstep = bspi_ctx.superstep;
  int nbytes = (int)how->element_bytes;
  if (how->combine)
    how->combine(result, left, right, count);
  else
    how->oxford(result, (char *)left, (char *)right, &nbytes);
  bspi_call = ours;
  if (bspi_ctx.superstep != superstep)
    bspi_fail("the operator has ended a superstep. It may only compute.");
}

ALWAYS_INLINE void combine(const reducer *how, char *result, const char *left, const char *right,
                           size_t count) {
  if (how->op)
    how->combine(result, left, right, count);
  else
    call_user(how, result, left, right, count);
}

static void take_lone_operand(const reducer *how, char *result, const char *operand, size_t count) {
  if (how->op == BSPX_AND || how->op == BSPX_OR)
    how->combine(result, operand, operand, count); /* makes it 0 or 1 */
  else if (result != operand)
    memcpy(result, operand, count * how->element_bytes);
}

/* Combines the round's pieces from left to right. `result` may be one of them. */
static void fold_pieces(const stretch *part, char *result, size_t count) {
  collective *op = part->op;
  const reducer *how = part->how;
  if (!op->piece_count) return;
  const char *left = op->pieces[0].bytes;
  for (size_t i = 1; i < op->piece_count; i++) {
    const char *right = op->pieces[i].bytes;
    bool is_final = i + 1 == op->piece_count && (how->op || (result != left && result != right));
    char *sum = is_final ? result : scratch(&op->partial_results[i % 2], op->pieces[i].nbytes);
    combine(how, sum, left, right, count);
    if (is_final) return;
    left = sum;
  }
  take_lone_operand(how, result, left, count);
}

/* ---- Trees, which with a fan of p are one phase ---- */

/* Each level combines `fan` neighbouring operands. The last does so on each of the roots. */
static void reduce_up_tree(const stretch *part, int fan, const int *roots, int root_count) {
  collective *op = part->op;
  long pid = bspi_ctx.pid;
  const char *operand = own_operand(part);
  for (long stride = 1;; stride *= fan) {
    bool is_last = stride * fan >= bspi_ctx.nprocs;
    for (int i = 0; pid % stride == 0 && i < (is_last ? root_count : 1); i++)
      bspi_offer(op, is_last ? roots[i] : (int)(pid - pid % (stride * fan)), operand, part->nbytes,
                 0);
    bspi_collect(op);
    if (is_last) break;
    if (!op->piece_count) continue;
    char *sum = scratch(&op->results, part->nbytes);
    fold_pieces(part, sum, part->count);
    operand = sum;
  }
  fold_pieces(part, part->target, part->count);
}

/* With a root on each host, the result need not cross the network again. */
static void allreduce_by_tree(const stretch *part, int fan) {
  enum { MOST_ROOTS = 2 * MAX_FAN };
  collective *op = part->op;
  const layout *hosts = &op->hosts;
  if (part->nbytes > TINY_BYTES || hosts->host_count > MOST_ROOTS) {
    const char *result = part->target;
    reduce_up_tree(part, fan, &(int){0}, 1);
    bspi_spread_from(op, 0, &result, part->target, part->nbytes);
    return;
  }
  int roots[MOST_ROOTS];
  for (int host = 0; host < hosts->host_count; host++) roots[host] = pid_on(hosts, host, 0);
  reduce_up_tree(part, fan, roots, hosts->host_count);
  if (hosts->host_count < bspi_ctx.nprocs)
    bspi_hand_round(op, op->piece_count > 0, part->target, part->nbytes);
}

/* After each level, a process has combined `fan` times as many operands that end at its own, or
 * for an exclusive scan just before that. */
static void scan_by_doubling(const stretch *part, int fan) {
  long pid = bspi_ctx.pid, nprocs = bspi_ctx.nprocs;
  long skipped = part->op->agreed.kind == EXSCAN;
  for (long stride = 1; stride == 1 || stride < nprocs - skipped; stride *= fan) {
    long first = stride == 1 ? pid + skipped : pid;
    const char *operand = stride == 1 ? own_operand(part) : part->target;
    for (long to = first; first >= skipped && to < nprocs && to < first + stride * fan;
         to += stride)
      bspi_offer(part->op, (int)to, operand, part->nbytes, 0);
    bspi_collect(part->op);
    fold_pieces(part, part->target, part->count);
  }
}

static void reduce_by_tree(const stretch *part, int fan) {
  collective *op = part->op;
  if (op->agreed.kind == REDUCE)
    reduce_up_tree(part, fan, &op->agreed.root, 1);
  else if (op->agreed.kind == ALLREDUCE)
    allreduce_by_tree(part, fan);
  else
    scan_by_doubling(part, fan);
}

static void reduce_in_one_phase(const stretch *part) {
  if (part->op->agreed.kind != ALLREDUCE) {
    reduce_by_tree(part, MAX_FAN);
    return;
  }
  for (int pid = 0; pid < bspi_ctx.nprocs; pid++)
    bspi_offer(part->op, pid, own_operand(part), part->nbytes, 0);
  bspi_collect(part->op);
  fold_pieces(part, part->target, part->count);
}

/* ---- Two phases: each process combines one slice of all operands ---- */

/* Offers each process its prefix of this process's slice. */
static void scan_slice(const stretch *part, size_t start, size_t nbytes) {
  collective *op = part->op;
  size_t count = nbytes / part->how->element_bytes, pitch = round_up(nbytes, CACHE_LINE);
  int skipped = op->agreed.kind == EXSCAN;
  if (!nbytes) return;
  char *prefix = scratch(&op->results, pitch * (size_t)bspi_ctx.nprocs);
  for (int pid = 0; pid + skipped < bspi_ctx.nprocs; pid++, prefix += pitch) {
    if (pid == 0)
      take_lone_operand(part->how, prefix, op->pieces[0].bytes, count);
    else
      combine(part->how, prefix, prefix - pitch, op->pieces[pid].bytes, count);
    bspi_offer(op, pid + skipped, prefix, nbytes, start);
  }
}

static void reduce_in_slices(const stretch *part) {
  collective *op = part->op;
  size_t *bounds = op->bounds, nprocs = (size_t)bspi_ctx.nprocs, size = part->how->element_bytes;
  for (size_t pid = 0; pid <= nprocs; pid++) bounds[pid] = part->count * pid / nprocs * size;
  for (size_t pid = 0; pid < nprocs; pid++)
    bspi_offer(op, (int)pid, own_operand(part) + bounds[pid], bounds[pid + 1] - bounds[pid], 0);
  bspi_collect(op);

  size_t start = bounds[bspi_ctx.pid], nbytes = bounds[bspi_ctx.pid + 1] - start;
  if (op->agreed.kind == SCAN || op->agreed.kind == EXSCAN) {
    scan_slice(part, start, nbytes);
    deliver(op, part->target);
    return;
  }
  char *slice = part->target ? part->target + start : scratch(&op->results, larger(nbytes, 1));
  fold_pieces(part, slice, nbytes / size);
  if (op->agreed.kind == ALLREDUCE) {
    bspi_spread_parts(op, slice, part->target);
    return;
  }
  bspi_offer(op, op->agreed.root, slice, nbytes, start);
  deliver(op, part->target);
}

/* ---- The choice ---- */

/* One phase and slices both combine from left to right, so only this choice affects a result. */
static bool needs_tree(const stretch *whole) {
  size_t nprocs = (size_t)bspi_ctx.nprocs;
  if (nprocs > MAX_FAN) return whole->count < nprocs || whole->nbytes < SMALLEST_SLICE * nprocs;
  return nprocs > 2 && whole->count < nprocs && (size_t)fan_for(whole->how->element_bytes) < nprocs;
}

static bool suits_one_phase(const stretch *whole) {
  if (bspi_ctx.nprocs <= 2) return true;
  if (whole->op->agreed.kind != REDUCE && needs_relays(&whole->op->hosts)) return false;
  return whole->nbytes <= ONE_PHASE_BYTES / (size_t)(bspi_ctx.nprocs - 1);
}

static void reduce_by_stretches(stretch whole) {
  size_t nprocs = (size_t)bspi_ctx.nprocs, size = whole.how->element_bytes;
  bool is_one_phase = suits_one_phase(&whole);
  size_t room = larger(whole.op->round_bytes, SLICE_BYTES * nprocs);
  size_t most = whole.nbytes <= room ? whole.count : larger(room / size, nprocs);
  for (size_t done = 0; done < whole.count; done += most) {
    stretch part = whole;
    part.count = smaller(most, whole.count - done);
    part.start = done * size;
    part.nbytes = part.count * size;
    if (part.target) part.target += part.start;
    if (is_one_phase)
      reduce_in_one_phase(&part);
    else
      reduce_in_slices(&part);
  }
}

void bspi_reduce(collective_kind kind, int root, const void *src, void *dst, size_t count,
                 const reducer *how) {
  size_t nbytes;
  check_size("count", count);
  if (__builtin_mul_overflow(count, how->element_bytes, &nbytes) || is_absurd(nbytes))
    bspi_fail("%zu elements of %zu bytes is absurd. Check how they were computed.", count,
              how->element_bytes);
  terms agreed = {count, how->element_bytes, root, (uint16_t)kind, how->type, how->op};
  collective *op = begin_collective(agreed, src, nbytes);
  bool is_before_all = kind == EXSCAN && bspi_ctx.pid == 0;
  bool gets_result = kind == REDUCE ? bspi_ctx.pid == root : !is_before_all || how->op;
  if (gets_result) check_destination(op, dst, nbytes, src);

  stretch whole = {op, how, gets_result ? dst : NULL, 0, nbytes, count};
  if (!nbytes)
    bspi_collect(op);
  else if (nbytes <= TINY_BYTES && bspi_ctx.nprocs <= MAX_FAN)
    reduce_in_one_phase(&whole);
  else if (needs_tree(&whole))
    reduce_by_tree(&whole, fan_for(nbytes));
  else
    reduce_by_stretches(whole);
  if (is_before_all && how->op) bspi_write_identity(how, dst, count);
  end_collective();
}

/* ---- The calls ---- */

/* The fast path: one number, of a size that the compiler knows. */
ALWAYS_INLINE void allreduce_word(const void *src, void *dst, reducer how, size_t nbytes) {
  collective *op =
      begin_collective((terms){1, nbytes, 0, ALLREDUCE, how.type, how.op}, src, nbytes);
  check_destination(op, dst, nbytes, dst);
  memcpy(&op->word, src, nbytes);
  bspi_end_superstep(bspi_exchange_words);
  const arrival *table = op->words;
  if (LIKELY(table)) {
    const void *left = bspi_ctx.pid == 0 ? (char *)&op->word : table++->data;
    for (int pid = 1; pid < bspi_ctx.nprocs; pid++, left = dst)
      how.combine(dst, left, pid == bspi_ctx.pid ? (char *)&op->word : table++->data, 1);
  } else {
    reducer copy = how;
    fold_pieces(&(stretch){.op = op, .how = &copy}, dst, 1);
  }
  end_collective();
}

ALWAYS_INLINE void reduce_typed(collective_kind kind, int root, const void *src, void *dst,
                                size_t count, bspx_type type, bspx_op op) {
  reducer how = reducer_for(type, op);
  bool is_quick = kind == ALLREDUCE && count == 1 && bspi_ctx.nprocs > 1 &&
                  bspi_ctx.nprocs <= MAX_FAN && !bspi_ctx.partner_count && !bspi_ctx.observed;
  if (is_quick && how.element_bytes == 8)
    allreduce_word(src, dst, how, 8);
  else if (is_quick && how.element_bytes == 4)
    allreduce_word(src, dst, how, 4);
  else
    bspi_reduce(kind, root, src, dst, count,
                &(reducer){how.combine, NULL, how.element_bytes, how.type, how.op});
}

void bspi_reduce_scalar(collective_kind kind, void *value, bspx_type type, bspx_op op) {
  reduce_typed(kind, 0, value, value, 1, type, op);
}

static void reduce_with(collective_kind kind, int root, const void *src, void *dst, size_t count,
                        size_t element_nbytes, bspx_operator *op) {
  check_size("size of an element", element_nbytes);
  if (!op) bspi_fail("the operator is NULL. Pass a function.");
  bspi_reduce(kind, root, src, dst, count, &(reducer){op, .element_bytes = element_nbytes});
}

void bspx_reduce(int root, const void *src, void *dst, size_t count, bspx_type type, bspx_op op) {
  enter_section_call("bspx_reduce", CALLER);
  reduce_typed(REDUCE, root, src, dst, count, type, op);
}

void bspx_allreduce(const void *src, void *dst, size_t count, bspx_type type, bspx_op op) {
  enter_section_call("bspx_allreduce", CALLER);
  reduce_typed(ALLREDUCE, 0, src, dst, count, type, op);
}

void bspx_scan(const void *src, void *dst, size_t count, bspx_type type, bspx_op op) {
  enter_section_call("bspx_scan", CALLER);
  reduce_typed(SCAN, 0, src, dst, count, type, op);
}

void bspx_exscan(const void *src, void *dst, size_t count, bspx_type type, bspx_op op) {
  enter_section_call("bspx_exscan", CALLER);
  reduce_typed(EXSCAN, 0, src, dst, count, type, op);
}

void bspx_reduce_with(int root, const void *src, void *dst, size_t count, size_t element_nbytes,
                      bspx_operator *op) {
  enter_section_call("bspx_reduce_with", CALLER);
  reduce_with(REDUCE, root, src, dst, count, element_nbytes, op);
}

void bspx_allreduce_with(const void *src, void *dst, size_t count, size_t element_nbytes,
                         bspx_operator *op) {
  enter_section_call("bspx_allreduce_with", CALLER);
  reduce_with(ALLREDUCE, 0, src, dst, count, element_nbytes, op);
}

void bspx_scan_with(const void *src, void *dst, size_t count, size_t element_nbytes,
                    bspx_operator *op) {
  enter_section_call("bspx_scan_with", CALLER);
  reduce_with(SCAN, 0, src, dst, count, element_nbytes, op);
}

void bspx_exscan_with(const void *src, void *dst, size_t count, size_t element_nbytes,
                      bspx_operator *op) {
  enter_section_call("bspx_exscan_with", CALLER);
  reduce_with(EXSCAN, 0, src, dst, count, element_nbytes, op);
}
