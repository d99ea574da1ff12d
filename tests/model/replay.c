/* Usage: replay FILE. Makes the calls in FILE on the runtime, and aborts at the first whose result
 * is not the model's. */
#include "collectives.h"
#include "list.h"
#include "show.h"

#include <bspx.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Sixteen supersteps that take longer count as a hang. */
enum { HANG_SECONDS = 20 };

typedef struct {
  void *tag, *payload;
  size_t size;
} held_message;

typedef struct {
  size_t of_queue, current, next;
} tag_sizes;

static struct {
  unsigned pid, supersteps;
  char *memory;
  tag_sizes tags;
  LIST_OF(tag_sizes) outer_tags;
  unsigned skipped_groups; /* whose calls are going by, without this process */
  LIST_OF(held_message) held;
} self;

static char *at(uint32_t address) {
  if (address == IN_QUEUE) return self.held.items[self.held.count - 1].payload;
  return address == NULL_ADDRESS ? NULL : self.memory + address;
}

static void check_alignment(const void *bytes, size_t nbytes) {
  size_t alignment = _Alignof(max_align_t);
  while (alignment > nbytes) alignment /= 2;
  if (alignment && (uintptr_t)bytes % alignment)
    bsp_abort("replay: bsp_hpmove gave %p for %zu bytes, which is misaligned.\n", bytes, nbytes);
}

static uint64_t hpmove(void) {
  held_message first = {0};
  ptrdiff_t size = bsp_hpmove(&first.tag, &first.payload);
  if (size == -1) return first.tag ? 0 : NO_MESSAGE;
  first.size = (size_t)size;
  check_alignment(first.tag, self.tags.of_queue);
  check_alignment(first.payload, first.size);
  APPEND(self.held, first);
  return first.size;
}

static uint64_t digest_of_queue(void) {
  while (hpmove() != NO_MESSAGE) continue;
  uint64_t digest = 0;
  for (size_t i = 0; i < self.held.count; i++) {
    digest = mix_bytes(digest, self.held.items[i].tag, self.tags.of_queue);
    digest = mix_bytes(digest, self.held.items[i].payload, self.held.items[i].size);
  }
  return digest;
}

static void begin_superstep(void) {
  self.held.count = 0;
  self.tags.of_queue = self.tags.current;
  self.tags.current = self.tags.next;
  if (self.supersteps++ % 16 == 0) alarm(HANG_SECONDS);
}

static void delay(uint32_t microseconds) {
  if (microseconds >= 1000)
    usleep(microseconds);
  else
    for (double end = bsp_time() + microseconds * 1e-6; bsp_time() < end;) continue;
}

static void run_collective(const call *made) {
  char *src = at(made->local), *dst = at(made->area);
  size_t size = made->size, sizes[MAX_PROCESSES] = {0}, own = part_size(made, self.pid, 0);
  int root = made->other;
  for (unsigned pid = 0; pid < (unsigned)bsp_nprocs(); pid++)
    sizes[pid] = part_size(made, self.pid, pid);
  bspx_buffer buffer = {dst, 0, size * (size_t)bsp_nprocs()};
  size_t bits = size | made->local | made->area;
  bspx_type type = bits % 4 ? BSPX_UINT8 : bits % 8 ? BSPX_UINT32 : BSPX_UINT64;
  size_t count = size / (bits % 4 ? 1 : bits % 8 ? 4 : 8);
  switch (made->variant) {
  case BROADCAST: bspx_broadcast(root, src, dst, size); break;
  case GATHER: bspx_gather(root, src, dst, size); break;
  case ALLGATHER: bspx_allgather(src, dst, size); break;
  case SCATTER: bspx_scatter(root, src, dst, size); break;
  case ALLTOALL: bspx_alltoall(src, dst, size); break;
  case GATHERV: bspx_gatherv(root, src, own, &buffer, NULL); break;
  case ALLGATHERV: bspx_allgatherv(src, own, &buffer, NULL); break;
  case SCATTERV: bspx_scatterv(root, src, sizes, &buffer); break;
  case ALLTOALLV: bspx_alltoallv(src, sizes, &buffer, NULL); break;
  case REDUCE: bspx_reduce(root, src, dst, count, type, BSPX_BIT_XOR); break;
  case ALLREDUCE: bspx_allreduce(src, dst, count, type, BSPX_BIT_XOR); break;
  case SCAN: bspx_scan(src, dst, count, type, BSPX_BIT_XOR); break;
  default: bspx_exscan(src, dst, count, type, BSPX_BIT_XOR);
  }
  begin_superstep();
}

static void join(void) {
  bspx_join();
  self.pid = (unsigned)bsp_pid();
  self.held.count = 0;
  self.tags = self.outer_tags.items[--self.outer_tags.count];
}

static void split(const call *made) {
  size_t unread, unread_tag_size = self.tags.of_queue;
  bool takes_part = is_member(made, self.pid);
  bsp_qsize(&unread, NULL);
  bspx_split(takes_part, -bsp_pid());
  begin_superstep();
  if (unread) self.tags.of_queue = unread_tag_size;
  APPEND(self.outer_tags, self.tags);
  self.tags = (tag_sizes){0};
  self.pid = (unsigned)bsp_pid();
  if (takes_part) return;
  join();
  self.skipped_groups = 1;
}

static void skip(const call *made) {
  self.supersteps += made->kind <= JOIN;
  self.skipped_groups += made->kind == SPLIT;
  self.skipped_groups -= made->kind == JOIN;
  if (made->kind <= JOIN && !self.skipped_groups) alarm(2 * HANG_SECONDS);
}

static uint64_t perform(const call *made) {
  char *local = at(made->local);
  size_t size = made->size, count = 0;
  int other = made->other;
  switch ((call_kind)made->kind) {
  case SYNC:
    bsp_sync();
    begin_superstep();
    break;
  case COLLECTIVE: run_collective(made); break;
  case SPLIT: split(made); break;
  case JOIN:
    begin_superstep();
    join();
    break;
  case PUSH: bsp_push_reg(at(area_on(made, self.pid).address), area_on(made, self.pid).size); break;
  case POP: bsp_pop_reg(at(area_on(made, self.pid).address)); break;
  case SET_TAGSIZE:
    self.tags.next = size;
    bsp_set_tagsize(&size);
    return size;
  case PUT: bsp_put(other, local, at(made->area), made->offset, size); break;
  case HPPUT: bsp_hpput(other, local, at(made->area), made->offset, size); break;
  case GET: bsp_get(other, at(made->area), made->offset, local, size); break;
  case HPGET: bsp_hpget(other, at(made->area), made->offset, local, size); break;
  case DIRECT_GET: bsp_direct_get(other, at(made->area), made->offset, local, size); break;
  case SEND: bsp_send(other, at(made->tag), local, size); break;
  case HPSEND: bsp_hpsend(other, at(made->tag), local, size); break;
  case QSIZE: bsp_qsize(&count, &size); return count << 32 | size;
  case GET_TAG: bsp_get_tag(&size, local); return size;
  case MOVE: bsp_move(local, size); break;
  case HPMOVE: return hpmove();
  case FILL: fill(local, size, made->pattern); break;
  case DELAY: delay(made->size); break;
  case CHECK_MEMORY: return mix_bytes(0, self.memory, size);
  case CHECK_QUEUE: return digest_of_queue();
  }
  return 0;
}

static void replay(const call *calls, size_t count) {
  bool drops_gets = getenv("REPLAY_DROPS_GETS"); /* to test the model's own report */
  for (const call *next = calls; next < calls + count; next++) {
    if (self.skipped_groups) {
      skip(next);
      continue;
    }
    if (drops_gets && next->kind == GET) continue;
    if (next->pid != self.pid && next->pid != EVERYONE) continue;
    call seen = *next;
    seen.result = perform(next);
    if (seen.result == next->result) continue;
    show_call(stderr, next, (unsigned)bsp_nprocs());
    show_call(stderr, &seen, (unsigned)bsp_nprocs());
    bsp_abort("replay: in superstep %u, the model (first) and the runtime (second) disagree.\n",
              self.supersteps - 1);
  }
}

int main(int argc, char **argv) {
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  struct stat about;
  if (!file || fstat(fileno(file), &about)) bsp_abort("Usage: replay FILE\n");
  size_t nbytes = (size_t)about.st_size;
  const call *calls = mmap(NULL, nbytes + 1, PROT_READ, MAP_PRIVATE, fileno(file), 0);
  if (calls == MAP_FAILED) bsp_abort("replay: cannot map %s\n", argv[1]);
  fclose(file);

  bsp_begin(bsp_nprocs());
  self.pid = (unsigned)bsp_pid();
  self.memory = resized(NULL, MEMORY_BYTES);
  fill(self.memory, MEMORY_BYTES, self.pid);
  begin_superstep();
  int nprocs = bsp_nprocs();
  replay(calls, nbytes / sizeof(call));
  bsp_end();
  printf("%u supersteps agree on %d processes\n", self.supersteps - 1, nprocs);
  return 0;
}
