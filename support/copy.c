#include "support/copy.h"

#include "support/memory.h"

#include <stdint.h>

#if defined __x86_64__ && !defined __SANITIZE_ADDRESS__

/* This writes whole lines without fetching them. memcpy uses it only for some sizes. */
static void move_string(char *to, const char *from, size_t nbytes) {
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(nbytes) : : "memory");
}

void bspi_overwrite(char *to, const char *from, size_t nbytes) {
  enum { PAGE = 4096, PIECE = 4 * PAGE };
  /* AMD processors fall back on ordinary stores if the target is just ahead within its page. */
  uintptr_t lead = ((uintptr_t)to - (uintptr_t)from) % PAGE;
  if (lead == 0 || lead >= CACHE_LINE) {
    move_string(to, from, nbytes);
    return;
  }
  char room[PAGE + PIECE];
  char *detour = room + ((uintptr_t)to + PAGE / 2 - (uintptr_t)room) % PAGE;
  for (size_t done = 0; done < nbytes; done += PIECE) {
    size_t piece = smaller(nbytes - done, PIECE);
    memcpy(detour, from + done, piece);
    move_string(to + done, detour, piece);
  }
}

#else

/* ARM cores notice a run of whole lines by themselves, and the sanitizer must see the copy. */
void bspi_overwrite(char *to, const char *from, size_t nbytes) { memcpy(to, from, nbytes); }

#endif
