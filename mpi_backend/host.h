/* The memory that a team's members on one host share: a sparse file with no name, which starts
 * with the board and the envelopes, and has each shared block at an offset of its own. */
#ifndef MPI_BACKEND_HOST_H
#define MPI_BACKEND_HOST_H

#include "mpi_backend/backend.h"
#include "mpi_backend/wait.h"

#include <stdatomic.h>
#include <sys/types.h>

enum { MAX_SHARED_BLOCKS = 1 << 24 };

/* Two lines, because processors fetch lines in pairs. */
#define OWN_LINE _Alignas(128)

/* What one member shows to its neighbours. */
typedef struct {
  OWN_LINE _Atomic uint64_t superstep;
  const void *_Atomic published;
  OWN_LINE _Atomic uint64_t loans_returned;
  atomic_int cpu;       /* 1 + the one it was last seen on */
  atomic_bool has_note; /* set last, with release order */
  char note[NOTE_BYTES];
} notice;

typedef struct {
  OWN_LINE doorbell bell;
  OWN_LINE yield_ban ban;
  OWN_LINE atomic_bool report_claimed;
  atomic_bool notes_wanted, units_locked;
  notice notices[];
} board;

typedef struct {
  int rank; /* in the team */
  pid_t os_pid;
} neighbour;

typedef struct {
  int count;             /* of members here, this one included */
  int seat;              /* this member's index among them */
  neighbour *neighbours; /* by ascending rank */
  int file;
  board *board; /* NULL where memory cannot be shared */
  size_t mapped;
  size_t unit_count; /* see packing.h; 0 unless the file's size is limited */
  bool *units_taken;
  size_t block_stride; /* the bytes in the file from one block number to the next */
  size_t envelope_bytes, stage_bytes;
  char *envelopes[LANE_COUNT];
} host;

/* Both leave errno set when they fail: -1 and false. */
int bspi_create_host_file(void);
bool bspi_map_host(host *here);
/* Opens the file that a neighbour holds as `file`, or returns -1. */
int bspi_open_host_file(pid_t os_pid, int file, ino_t inode);
void bspi_close_host(host *here);

/* The board with its envelopes. A group has its own in a block, and no file. */
size_t bspi_board_bytes(const host *here);
void bspi_place_board(host *here, char *base);

/* Maps the first `length` bytes of a block, in place of the mapping at `*base`, if that is not
 * NULL. If it fails, the old mapping may be gone too, and `*base` is then NULL. */
bool bspi_map_from_file(const host *here, size_t number, char **base, size_t old_length,
                        size_t length);

/* The seat of a team's member, or -1 if it is elsewhere. */
int bspi_seat_of(const host *here, int rank);

/* Copies from a neighbour's private memory. Leaves errno set when it fails. */
bool bspi_read_process(pid_t os_pid, const void *remote, void *local, size_t nbytes);

static inline bool is_packed(const host *here) { return here->unit_count; }

static inline off_t block_offset(const host *here, size_t number) {
  return (off_t)(number * here->block_stride);
}

#endif
