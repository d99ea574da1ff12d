/* Loads the library that its argument names, runs library_main, and unloads it. */
#include <dlfcn.h>

int main(int argc, char **argv) {
  void *library = dlopen(argv[argc - 1], RTLD_NOW);
  int (*run)(int, char **) = 0;
  if (library) *(void **)&run = dlsym(library, "library_main");
  return !run || run(1, argv) || dlclose(library);
}
