/* Usage: replay FILE. Makes the calls in FILE on the runtime, and aborts at the first whose result
 * is not the model's. */
#include "list.h"
#include "show.h"

#include <bsp.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Sixteen supersteps that take longer count as a hang. */
enum { HANG_SECONDS = 20 };

typedef struct {
  void *tag, *payload;
  size_t size;
} held_message;

static struct {
  unsigned pid, supersteps;
  char *memory;
  size_t queue_tag_size, tag_size, next_tag_size;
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
  check_alignment(first.tag, self.queue_tag_size);
  check_alignment(first.payload, first.size);
  APPEND(self.held, first);
  return first.size;
}

static uint64_t digest_of_queue(void) {
  while (hpmove() != NO_MESSAGE) continue;
  uint64_t digest = 0;
  for (size_t i = 0; i < self.held.count; i++) {
    digest = mix_bytes(digest, self.held.items[i].tag, self.queue_tag_size);
    digest = mix_bytes(digest, self.held.items[i].payload, self.held.items[i].size);
  }
  return digest;
}

static void begin_superstep(void) {
  self.held.count = 0;
  self.queue_tag_size = self.tag_size;
  self.tag_size = self.next_tag_size;
  if (self.supersteps++ % 16 == 0) alarm(HANG_SECONDS);
}

static void delay(uint32_t microseconds) {
  if (microseconds >= 1000)
    usleep(microseconds);
  else
    for (double end = bsp_time() + microseconds * 1e-6; bsp_time() < end;) continue;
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
  case PUSH: bsp_push_reg(at(area_on(made, self.pid).address), area_on(made, self.pid).size); break;
  case POP: bsp_pop_reg(at(area_on(made, self.pid).address)); break;
  case SET_TAGSIZE:
    self.next_tag_size = size;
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
  replay(calls, nbytes / sizeof(call));
  int nprocs = bsp_nprocs();
  bsp_end();
  printf("%u supersteps agree on %d processes\n", self.supersteps - 1, nprocs);
  return 0;
}
