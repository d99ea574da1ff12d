/* A machine's BSP parameters: the file that bspprobe saves, and what it predicts. docs/probe.md
 * defines the format. This needs nothing else of the library, so that tools can compile it in. */
#ifndef SUPPORT_PARAMETERS_H
#define SUPPORT_PARAMETERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { PARAMETERS_VERSION = 2, WORD_BYTES = 8, MAX_CURVE_POINTS = 48, PARAMETERS_PATH_SIZE = 4096 };

/* What saved parameters are filed under. */
typedef struct {
  char host[72]; /* of process 0 */
  int processes, hosts;
  char transport[24]; /* the value of BSP_TRANSPORT; "auto" for a bare start */
} machine_key;

typedef enum {
  BY_PUT,
  BY_HPPUT,
  BY_GET,
  BY_HPGET,
  BY_SEND,
  BY_HPSEND,
  TRANSFER_KINDS
} transfer_kind;
/* "put", "hpput" and so on. */
extern const char *const bspi_transfer_names[TRANSFER_KINDS];

/* The seconds that a superstep takes, by ascending h in words. Empty, or of two points or more. */
typedef struct {
  int count;
  struct {
    double h, seconds;
  } points[MAX_CURVE_POINTS];
} cost_curve;

/* How a curve's h words are divided into calls. In blocks, there is one call for each partner. */
typedef enum {
  IN_WORDS,
  IN_TINY_CALLS,
  IN_SHORT_CALLS,
  IN_MEDIUM_CALLS,
  IN_LONG_CALLS,
  IN_BLOCKS,
  GRAINS
} grain;
static const size_t WORDS_IN_A_CALL[IN_BLOCKS] = {1, 4, 32, 512, 4096};

typedef struct {
  machine_key machine; /* a file written by hand may leave any of this empty or 0 */
  char doubt[160];     /* why the figures may mislead, or empty */
  double r;            /* flop/s */
  double l;            /* seconds */
  double g;            /* seconds a word, when each word is a call */
  double n_half;       /* words in a call that reaches half the speed of very long ones */
  cost_curve curves[TRANSFER_KINDS][GRAINS];
  cost_curve calling[TRANSFER_KINDS]; /* by the words of one call, its time outside the sync */
} parameters;

typedef enum {
  PARAMETERS_READ,
  PARAMETERS_CUT, /* but what it holds is enough for predictions */
  PARAMETERS_ABSENT,
  PARAMETERS_BAD
} parameters_status;

/* Unless the status is PARAMETERS_READ, a sentence that names the file, the line and the cause. */
typedef struct {
  char text[PARAMETERS_PATH_SIZE + 400];
} parameters_problem;

parameters_status bspi_read_parameters(const char *path, parameters *read,
                                       parameters_problem *problem);
/* The same for an open file, which messages call `name`. */
parameters_status bspi_parse_parameters(FILE *file, const char *name, parameters *read,
                                        parameters_problem *problem);
void bspi_write_parameters(FILE *file, const parameters *saved);

/* Where `bspprobe --save` puts a machine's parameters: in the file or folder that BSP_PARAMS
 * names, or else under the user's home. False if there is no such place. */
bool bspi_parameters_path(const machine_key *machine, char path[PARAMETERS_PATH_SIZE]);
/* Reads them from there. If they are absent, the problem says how to measure them. */
parameters_status bspi_find_parameters(const machine_key *machine, parameters *read,
                                       parameters_problem *problem);

/* Seconds a word in very long transfers. */
static inline double bulk_g(const parameters *machine) {
  return machine->g / (1 + machine->n_half);
}

/* prediction.c: the seconds that a superstep takes beyond its computing, h g + l, if its busiest
 * process sends or receives `nbytes` in `calls` calls. For a mix of kinds, pass the commonest, or
 * BY_PUT. */
double bspi_predict_seconds(const parameters *machine, transfer_kind kind, double nbytes,
                            double calls);
/* The part of that which passes inside the calls; 0 if it was not measured. */
double bspi_predict_calling(const parameters *machine, transfer_kind kind, double nbytes,
                            double calls);

#endif
