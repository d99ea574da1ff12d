#include "show.h"

#include "collectives.h"

#include <inttypes.h>

typedef struct {
  char text[16];
} name;

static name name_of(uint32_t address) {
  if (address == NULL_ADDRESS) return (name){"NULL"};
  if (address == IN_QUEUE) return (name){"payload"};
  name made;
  snprintf(made.text, sizeof made.text, "m + %u", address);
  return made;
}

static void show_change(FILE *stream, const call *shown, unsigned nprocs) {
  fputs(shown->kind == PUSH ? "bsp_push_reg" : "bsp_pop_reg", stream);
  for (unsigned pid = 0; pid < nprocs; pid++) {
    region area = area_on(shown, pid);
    fprintf(stream, "%s(%s", pid ? " | " : "", name_of(area.address).text);
    if (shown->kind == PUSH) fprintf(stream, ", %u", area.size);
    fputc(')', stream);
  }
}

static const char *const VARIANT_NAMES[VARIANT_COUNT] = {
    "broadcast", "gather",    "allgather", "scatter",   "alltoall", "gatherv", "allgatherv",
    "scatterv",  "alltoallv", "reduce",    "allreduce", "scan",     "exscan"};

static void show_text(FILE *stream, const call *shown, unsigned nprocs) {
  name local = name_of(shown->local), area = name_of(shown->area);
  uint32_t size = shown->size;
  int64_t result = (int64_t)shown->result;
  switch ((call_kind)shown->kind) {
  case SYNC: fputs("bsp_sync()", stream); break;
  case COLLECTIVE:
    fprintf(stream, "bspx_%s(%s, %s, %u) with root %d", VARIANT_NAMES[shown->variant], local.text,
            area.text, size, shown->other);
    break;
  case SPLIT: fprintf(stream, "bspx_split into the pids of 0x%x, backwards", shown->members); break;
  case JOIN: fputs("bspx_join()", stream); break;
  case PUSH:
  case POP: show_change(stream, shown, nprocs); break;
  case SET_TAGSIZE: fprintf(stream, "bsp_set_tagsize(%u) gives %" PRId64, size, result); break;
  case PUT:
  case HPPUT:
    fprintf(stream, "bsp_%sput(%d, %s, %s, %u, %u)", shown->kind == HPPUT ? "hp" : "", shown->other,
            local.text, area.text, shown->offset, size);
    break;
  case GET:
  case HPGET:
  case DIRECT_GET:
    fprintf(stream, "bsp_%sget(%d, %s, %u, %s, %u)",
            (const char *[]){"", "hp", "direct_"}[shown->kind - GET], shown->other, area.text,
            shown->offset, local.text, size);
    break;
  case SEND:
  case HPSEND:
    fprintf(stream, "bsp_%ssend(%d, %s, %s, %u)", shown->kind == HPSEND ? "hp" : "", shown->other,
            name_of(shown->tag).text, local.text, size);
    break;
  case QSIZE:
    fprintf(stream, "bsp_qsize gives %d, %u", (int)(result >> 32), (uint32_t)result);
    break;
  case GET_TAG: fprintf(stream, "bsp_get_tag(%s) gives %" PRId64, local.text, result); break;
  case MOVE: fprintf(stream, "bsp_move(%s, %u)", local.text, size); break;
  case HPMOVE: fprintf(stream, "bsp_hpmove(&tag, &payload) gives %" PRId64, result); break;
  case FILL: fprintf(stream, "overwrite %u bytes at %s", size, local.text); break;
  case DELAY: fprintf(stream, "wait %u microseconds", size); break;
  case CHECK_MEMORY:
    fprintf(stream, "the first %u bytes have the digest %" PRIx64, size, shown->result);
    break;
  case CHECK_QUEUE: fprintf(stream, "the messages have the digest %" PRIx64, shown->result); break;
  }
}

void show_call(FILE *stream, const call *shown, unsigned nprocs) {
  if (shown->pid == EVERYONE)
    fputs("  all: ", stream);
  else
    fprintf(stream, "  %3d: ", shown->pid);
  show_text(stream, shown, nprocs);
  fputc('\n', stream);
}
