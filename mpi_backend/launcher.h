/* What a launcher leaves in the environment. */
#ifndef MPI_BACKEND_LAUNCHER_H
#define MPI_BACKEND_LAUNCHER_H

typedef struct {
  const char *name;
  int rank;
  int size; /* 0 if it does not say */
} launcher;

/* NULL if the program was started bare. */
const launcher *bspi_find_launcher(void);

#endif
