/* Uses every header and each macro that stands for a call, in C89 that is also C++98. */
#include <bsp.h>
#include <bsp_level1.h>
#include <bspx.h>
#include <mcbsp-affinity.h>
#include <mcbsp-profiling.h>
#ifdef __cplusplus
#include <bsp.hpp>
#endif

static void add(int *result, int *left, int *right, int *nbytes) {
  if (*nbytes) *result = *left + *right;
}

int main(void) {
  int narrow = 0;
  size_t wide = 0;
  void *tag, *payload;
  bsp_begin(1);
  bsp_set_tagsize(&narrow);
  bsp_qsize(&narrow, &wide);
  bsp_qsize(&wide, NULL);
  bsp_get_tag(&narrow, NULL);
  bsp_hpmove(&tag, &payload);
  bsp_fold(add, &narrow, &narrow, sizeof narrow);
  bsp_scan(add, &narrow, &narrow, sizeof narrow);
  bsp_end();
  printf("%s %d.%d.%d\n", BSPX_VERSION, BSPX_VERSION_MAJOR, BSPX_VERSION_MINOR, BSPX_VERSION_PATCH);
  return 0;
}
