/* main reads P, a word and numbers above its own bsp_begin, into locals and globals. */
#include <bsp.h>

static long sum;

static long ask(const char *prompt) {
  char line[32];
  fputs(prompt, stdout);
  return fgets(line, sizeof line, stdin) ? strtol(line, NULL, 10) : 0;
}

int main(void) {
  long nprocs = ask("P? "), count = 0;
  if (nprocs < 1) return 3;
  for (long number = 0; (number = ask("")) != 0; count++) sum += number;
  puts("thanks");
  bsp_begin((int)nprocs);
  long later = ask("");
  printf("%ld numbers, sum %ld, then %ld\n", count, sum, later);
  bsp_end();
  return 0;
}
