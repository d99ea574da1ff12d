/* fuzz PROFILE ROUNDS [SEED]
 * Damages a profile at random, and takes each result through the reader, the analysis and every
 * output. A crash or a sanitizer's report is the failure. Prints how many were accepted. */
#include "support/hash.h"
#include "tools/bspprof/outputs.h"

#include <stdlib.h>

enum { MOST_BYTES = 1 << 22 };
static uint64_t drawn;

static uint64_t draw(uint64_t below) { return hash_word(2, drawn++) % below; }

/* Most of a profile is padding, so damage goes to the words in use and their neighbours. */
static size_t draw_place(const uint32_t *words, size_t count) {
  if (!draw(4)) return draw(2) ? draw(12) : PROFILE_BLOCK / 4 + draw(sizeof(log_head) / 4);
  size_t place;
  do place = draw(count - 1);
  while (!words[place]);
  return place + draw(2);
}

static void damage(uint32_t *words, size_t count) {
  static const uint32_t EDGES[] = {0, 1, 2, 63, 64, INT32_MAX, UINT32_MAX};
  size_t place = draw_place(words, count);
  switch (draw(4)) {
  case 0: words[place] ^= UINT32_C(1) << draw(32); break;
  case 1: words[place] = EDGES[draw(sizeof EDGES / sizeof *EDGES)]; break;
  case 2: words[place] += (uint32_t)draw(9) - 4; break;
  default: words[place] = words[draw_place(words, count)];
  }
}

/* So that the damage gets past the checksums, as it would in the file of an aborted run. */
static void unseal(char *bytes, const profile_head *original) {
  profile_head *head = (profile_head *)bytes;
  head->checksum = head_checksum(head);
  for (size_t pid = 0; pid < original->nprocs; pid++)
    ((log_head *)(bytes + log_offset(original, pid)))->state = LOG_OPEN;
}

static bool is_accepted(char *bytes, size_t size, FILE *sink) {
  profile run;
  char *problem = parse_profile(bytes, size, &run);
  bool accepted = !problem;
  if (accepted) {
    static const parameters some = {
        .g = 1e-9, .l = 1e-6, .calling[BY_PUT] = {2, {{1, 1e-9}, {512, 1e-7}}}};
    analysis found = analyse(&run, (machines){draw(2) ? &some : NULL, draw(2) ? &some : NULL});
    print_text(sink, &found, "");
    print_csv(sink, &found);
    print_trace(sink, &found);
    json_t *data = page_data(&found, "");
    if (!data) abort(); /* Jansson has refused a text or a number */
    json_decref(data);
    free_analysis(&found);
  }
  free(problem);
  free_profile(&run);
  return accepted;
}

int main(int argc, char **argv) {
  static uint64_t original[MOST_BYTES / 8];
  FILE *file = argc > 2 ? fopen(argv[1], "rb") : NULL, *sink = fopen("/dev/null", "w");
  size_t size = file ? fread(original, 1, sizeof original, file) : 0;
  if (size < PROFILE_BLOCK || !sink) return 2;
  if (argc > 3) drawn = strtoull(argv[3], NULL, 10) << 32;
  long accepted = 0;
  for (long round = strtol(argv[2], NULL, 10); round > 0; round--) {
    char *bytes = memcpy(bspi_reallocate(NULL, size, 1), original, size);
    size_t kept = draw(4) ? size : 4 * draw_place((uint32_t *)bytes, size / 4) + draw(4);
    for (uint64_t count = 1 + draw(8); count; count--) damage((uint32_t *)bytes, size / 4);
    if (draw(8)) unseal(bytes, (const profile_head *)original);
    bytes = bspi_reallocate(bytes, kept, 1);
    accepted += is_accepted(bytes, kept, sink);
    free(bytes);
  }
  printf("%ld\n", accepted);
  fclose(file);
  fclose(sink);
  return 0;
}
