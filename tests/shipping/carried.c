/* Prints "carried" only if a global that points to the heap has reached every process. */
#include <bsp_level1.h>
#include <string.h>

static struct note { char *text; } * note;

static void spmd(void) {
  bsp_begin(bsp_nprocs());
  if (bsp_all(note && !strcmp(note->text, "carried")) && bsp_pid() == 0) puts(note->text);
  bsp_end();
}

int main(int argc, char **argv) {
  bsp_init(spmd, argc, argv);
  note = malloc(sizeof *note);
  note->text = strdup("carried");
  spmd();
}
