/* Every count is written at the width that the header declares, no more and no less. */
#ifdef OWN_HEADER
#include "own_header.h"
#else
#include <mcbsp.h>
#endif

#include "expect.h"

#include <stdio.h>

typedef MCBSP_BYTESIZE_TYPE byte_count;
typedef MCBSP_NUMMSG_TYPE process_count;

int main(int argc, char **argv) {
  (void)argv;
  bsp_begin(bsp_nprocs());
  const byte_count none = (byte_count)-1;
  /* As an int, this may be passed with the upper half of its register still set. */
  volatile long wide = sizeof(byte_count) == 4 ? 0x100000004 : 4;
  byte_count sizes[2] = {4, none};
  process_count counts[2] = {9, 9}, next = (bsp_pid() + 1) % bsp_nprocs();
  int area[2] = {0, 0}, tag = 7, payload = 8;

  bsp_set_tagsize(sizes);
  EXPECT(sizes[0] == 0 && sizes[1] == none);
  bsp_push_reg(area, sizeof area);
  bsp_sync();
  bsp_put(next, &tag, area, argc > 1 ? 8 : 4, (byte_count)wide); /* the faulty put */
  bsp_send(next, &tag, &payload, (byte_count)wide);
  bsp_sync();

  sizes[0] = none;
  bsp_qsize(counts, sizes);
  EXPECT(area[1] == 7 && counts[0] == 1 && counts[1] == 9 && sizes[0] == 4 && sizes[1] == none);
  sizes[0] = none;
  tag = payload = 0;
  bsp_get_tag(sizes, &tag);
  bsp_move(&payload, sizes[0]);
  EXPECT(sizes[0] == 4 && sizes[1] == none && tag == 7 && payload == 8);
  bsp_get_tag(sizes, &tag);
  void *unused = NULL;
  EXPECT(sizes[0] == none && (byte_count)bsp_hpmove(&unused, &unused) == none);
  if (bsp_pid() == 0) printf("%s\n", bsp_pid() - 1 > 0 ? "unsigned" : "int");
  bsp_end();
  return 0;
}
