/* The calls that take pointers to counts, with each type of count. This is both C89 and C++98. */
#include <bsp.h>

#define EXPECT(condition) ((condition) ? (void)0 : bsp_abort("expected %s\n", #condition))

/* Counts start as all ones and have a neighbour, so a write too narrow or too wide shows. */
#define TRY(First, Second)                                                                         \
  do {                                                                                             \
    First first[2] = {(First)-1, 9};                                                               \
    Second second[2] = {(Second)-1, 9};                                                            \
    bsp_send(bsp_pid(), "tag", "payload", 7);                                                      \
    bsp_sync();                                                                                    \
    bsp_qsize(first, second);                                                                      \
    EXPECT(first[0] == 1 && second[0] == 7);                                                       \
    first[0] = (First)-1;                                                                          \
    bsp_get_tag(first, tag);                                                                       \
    EXPECT(first[0] == 7);                                                                         \
    bsp_move(tag, 0);                                                                              \
    bsp_get_tag(first, tag);                                                                       \
    EXPECT(first[0] == (First)-1);                                                                 \
    first[0] = 3;                                                                                  \
    bsp_set_tagsize(first);                                                                        \
    second[0] = 0;                                                                                 \
    bsp_set_tagsize(second);                                                                       \
    EXPECT(first[0] == 0 && second[0] == 3 && first[1] == 9 && second[1] == 9);                    \
  } while (0)

#define TRY_WITH_ALL(First)                                                                        \
  TRY(First, int);                                                                                 \
  TRY(First, unsigned);                                                                            \
  TRY(First, long);                                                                                \
  TRY(First, size_t)

int main(void) {
  char tag[4];
  bsp_begin(bsp_nprocs());
  TRY_WITH_ALL(int);
  TRY_WITH_ALL(unsigned);
  TRY_WITH_ALL(long);
  TRY_WITH_ALL(size_t);
  TRY(bsp_nprocs_t, bsp_size_t);
  bsp_end();
  printf("%s pids, sizes of %d bytes\n", bsp_pid() - 1 > 0 ? "unsigned" : "signed",
         (int)sizeof(bsp_size_t));
  return 0;
}
