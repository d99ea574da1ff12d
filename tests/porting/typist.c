/* typist terminal|pipe PROMPT ANSWER COMMAND...: runs the command, types the answer only once the
 * prompt has shown, and prints all that the command printed. */
#define _GNU_SOURCE
#include <pty.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  pid_t child;
  int keyboard, screen;
} session;

static session on_terminal(void) {
  struct termios quiet = {.c_cflag = CS8 | CREAD | B38400, .c_lflag = ICANON};
  session opened = {0};
  opened.child = forkpty(&opened.keyboard, NULL, &quiet, NULL);
  opened.screen = opened.keyboard;
  return opened;
}

static session on_pipes(void) {
  int input[2], output[2];
  if (pipe(input) != 0 || pipe(output) != 0) return (session){.child = -1};
  session opened = {fork(), input[1], output[0]};
  if (opened.child == 0) {
    dup2(input[0], STDIN_FILENO);
    dup2(output[1], STDOUT_FILENO);
    close(input[1]);
  }
  close(output[1]);
  return opened;
}

int main(int argc, char **argv) {
  if (argc < 5) return 2;
  session job = strcmp(argv[1], "terminal") == 0 ? on_terminal() : on_pipes();
  if (job.child < 0) return 2;
  if (job.child == 0) return execvp(argv[4], argv + 4);

  char seen[4096] = "";
  size_t length = 0;
  bool answered = false;
  for (ssize_t got = 0; (got = read(job.screen, seen + length, sizeof seen - 1 - length)) > 0;) {
    length += (size_t)got;
    if (!answered && strstr(seen, argv[2])) answered = dprintf(job.keyboard, "%s", argv[3]) > 0;
  }
  fputs(seen, stdout);
  int how = 0;
  waitpid(job.child, &how, 0);
  return how != 0;
}
