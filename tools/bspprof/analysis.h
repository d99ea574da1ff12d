/* What a profile says: its supersteps on one clock, and their costs by source line. */
#ifndef TOOLS_BSPPROF_ANALYSIS_H
#define TOOLS_BSPPROF_ANALYSIS_H

#include "support/parameters.h"
#include "tools/bspprof/reader.h"

/* Of one superstep, or the sum over several. In seconds, but for h. */
typedef struct {
  double w, mean_w;    /* the longest and the mean computation */
  double h, h_calls;   /* the most bytes, and calls, that a process sends or receives */
  double measured;     /* from when the last process began it to when the last one left it */
  double lag;          /* the part of w that is a wait for the slowest group */
  double calling;      /* the part of w that passes inside small calls, and that g holds too */
  double mean_calling; /* and that of mean_w */
  double transfer;     /* h g + l on the machine of the prediction */
  double own_transfer; /* and on that of the run */
} cost;

/* Each is NULL if there are none. */
typedef struct {
  const parameters *own;    /* of the machine that made the profile; only these explain its times */
  const parameters *target; /* of the machine to predict for */
} machines;

typedef enum { COMPUTING, IMBALANCE, LATENCY, VOLUME, CAUSE_COUNT } cause;
extern const char *const CAUSE_NAMES[CAUSE_COUNT];

/* The supersteps that end at one site. */
typedef struct {
  site_name name;
  double count;
  cost total;
  bool is_estimate;          /* from a sample of its supersteps */
  double spent[CAUSE_COUNT]; /* the measured time, divided */
  double share, lost_share;  /* of the time of all processes: all of it, and all but computing */
  cause dominant;            /* of what is lost */
  int slowest;               /* the process that causes most of the imbalance, or -1 if none does */
} row;

/* One process's part in a superstep, in seconds from the start of the run. */
typedef struct {
  const step_record *record;
  size_t row;
  double began, entered, left;
  double computing, waiting, communicating;
  double weight; /* how many supersteps it stands for; 0 if the others did not keep it */
} part;

typedef struct {
  part *parts; /* one for each step of the log */
  size_t *row_of_site;
  double began, ended;
} process_view;

typedef struct {
  const profile *run;
  machines parameters;
  process_view *processes;
  row *rows;
  size_t row_count;
  const row **ranking; /* the rows that have supersteps, by the time that they lose */
  size_t ranked;
  double seconds, supersteps, kept_supersteps;
  double shares[CAUSE_COUNT];
} analysis;

analysis analyse(const profile *run, machines both);
void free_analysis(analysis *found);

static inline double in_seconds(uint64_t nanoseconds) { return (double)nanoseconds * 1e-9; }
static inline double lost(const row *line) { return line->total.measured - line->spent[COMPUTING]; }
static inline const char *loses_to(const row *line) {
  return lost(line) < 1e-9 ? "nothing" : CAUSE_NAMES[line->dominant];
}
static inline double predicted(const row *line) {
  return line->total.w - line->total.calling + line->total.transfer;
}

#endif
