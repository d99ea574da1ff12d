#include "mpi_backend/launcher.h"

#include <stdbool.h>
#include <stdlib.h>

/* The innermost launcher comes first: mpiexec may itself run under Slurm. */
static const struct {
  const char *name, *rank, *size;
  int least_size;
} SIGNS[] = {
    {"Open MPI's mpiexec", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", 0},
    {"a PMI launcher such as MPICH's mpiexec", "PMI_RANK", "PMI_SIZE", 0},
    {"MPICH's mpiexec", "PMI_ID", "PMI_SIZE", 0},
    {"a PMIx launcher", "PMIX_RANK", "SLURM_STEP_NUM_TASKS", 0},
    /* One task is how a thread program, or a shell, is given its cores. */
    {"srun", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", 2},
};

static int number_in(const char *variable) {
  const char *text = getenv(variable);
  return text ? (int)strtol(text, NULL, 10) : 0;
}

const launcher *bspi_find_launcher(void) {
  /* Looked up once, because MPI_Init may set such variables itself. */
  static launcher found;
  static bool looked;
  for (size_t i = 0; !looked && i < sizeof SIGNS / sizeof *SIGNS; i++)
    if (getenv(SIGNS[i].rank) && number_in(SIGNS[i].size) >= SIGNS[i].least_size) {
      found = (launcher){SIGNS[i].name, number_in(SIGNS[i].rank), number_in(SIGNS[i].size)};
      break;
    }
  looked = true;
  return found.name ? &found : NULL;
}
