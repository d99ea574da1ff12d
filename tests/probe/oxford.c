/* Prints Oxford's parameters, in the user's locale as programs may. */
#include <bspx.h>
#include <locale.h>
#include <string.h>

int main(int argc, char **argv) {
  setlocale(LC_ALL, "");
  if (argc > 1 && !strcmp(argv[1], "outside")) printf("%g\n", bsp_l());
  bsp_begin(bsp_nprocs());
  const bspx_machine machine = bspx_get_machine();
  if (argc > 1) {
    printf("%s %d %d %s\n", machine.host, machine.nprocs, machine.hosts, machine.transport);
  } else {
    const double s = bsp_s(); /* at first_use */
    printf("s %.0f l %.0f g %.0f n %d\n", s, bsp_l(), bsp_g(), bsp_nhalf());
  }
  bsp_end();
  return 0;
}
