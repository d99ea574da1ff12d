/* The BSP_* environment variables. */
#ifndef SUPPORT_SETTINGS_H
#define SUPPORT_SETTINGS_H

#include <stdio.h>

/* In the order of the choices in settings.c. */
enum { TRANSPORT_AUTO, TRANSPORT_ALLTOALL, TRANSPORT_SPARSE, TRANSPORT_TWOLEVEL };
enum { BIND_AUTO, BIND_CORES, BIND_NONE };

enum { MAX_FORKED_PROCESSES = 1024 };

/* Plain data, because process 0 sends its copy to the others. */
typedef struct {
  char host[72]; /* its name, under which saved parameters are found */
  long transport;
  long chunk;
  long nprocs;
  long bind;
  long globals;
  long check;
  long timeout;
  long profile, profile_steps;
  long verbose;
} settings;

extern settings bspi_settings;

/* A bad value ends the job. */
void bspi_read_settings(void);
/* Reads BSP_NPROCS alone, which counts before anything has started. */
int bspi_nprocs_setting(void);
void bspi_warn_of_misspelt_settings(void);
void bspi_print_settings(FILE *stream);
/* The file that BSP_PROFILE names. */
void bspi_name_profile(char *name, size_t size);
/* The value of BSP_TRANSPORT that selects one. */
void bspi_name_transport(long transport, char *name, size_t size);

#endif
