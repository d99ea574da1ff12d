/* All that bsp/ knows of processes and of moving bytes between them. */
#ifndef MPI_BACKEND_BACKEND_H
#define MPI_BACKEND_BACKEND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* ---- The job: the processes that exist, or can be had, outside a section. ---- */

/* Whether the processes are MPI ranks. If not, each section forks its own. */
bool bspi_job_has_ranks(void);
/* Whether the program has initialised MPI itself. */
bool bspi_job_has_own_mpi(void);
/* Whether a launcher started this process, and it has not yet joined the others in MPI_Init. */
bool bspi_job_awaits_us(void);
int bspi_job_size(void);
int bspi_job_rank(void);
/* The rank that a launcher gave this process, or -1. Never starts MPI. */
int bspi_job_launched_as(void);

/* Starts MPI if need be. `before_finalize` runs when anybody calls MPI_Finalize. */
void bspi_job_start(void (*before_finalize)(void));
/* From rank 0 to all ranks, which sleep while they wait. */
void bspi_job_broadcast(void *bytes, size_t nbytes);
/* Collective: whether it holds on any rank. */
bool bspi_job_any(bool condition);
void bspi_job_finish(void);

/* True for one caller on each host. It reports and aborts, and that ends the others. */
bool bspi_job_claim_report(void);
_Noreturn void bspi_job_abort(int status);
/* For a process that has made its report, and is about to die of a signal. */
void bspi_job_announce_death(void);

/* ---- A team: the processes of one BSP machine, numbered from 0. ---- */

typedef struct team team;

team *bspi_team_of_first_ranks(int size);
/* Takes the Fortran handle of an MPI communicator. */
team *bspi_team_of_communicator(int handle);
/* Returns in the caller, as member 0, and in size - 1 children. */
team *bspi_team_by_fork(int size);
/* Collective over all of `parent`, on its side lane. Returns the team of those that pass the same
 * `ranks`, which are ranks in `parent` and include the caller's. */
team *bspi_team_within(team *parent, const int *ranks, int size);
/* After the team's last exchange. The parent of a forked team waits for its children to exit. */
void bspi_team_close(team *members);

int bspi_team_size(const team *members);
int bspi_team_rank(const team *members);
int bspi_team_hosts(const team *members);
/* Whether some machine has more members than cores for them. */
bool bspi_team_is_crowded(const team *members);
/* Numbers the sets of members that exchange through shared memory, from 0. */
int bspi_neighbourhood_of(const team *members, int rank);
/* Whether an exchange takes no longer than a few cache misses. The same on all members. */
bool bspi_exchanges_are_quick(const team *members);
void bspi_team_describe(const team *members, FILE *stream);

/* ---- Tables, one for each destination, and their exchange. ---- */

/* An exchange on the main lane ends a superstep. Those on the side lane come between two of them,
 * and leave the tables that arrived on the main lane in place. So do those on the host lane,
 * which joins only one neighbourhood, and which an exchange on either of the others may use. */
typedef enum { MAIN_LANE, SIDE_LANE, HOST_LANE, LANE_COUNT } lane_name;
typedef struct lane lane;
lane *bspi_lane(team *members, lane_name name);

#define MAX_TABLE_BYTES ((size_t)1 << 38)

/* Starts at a multiple of 16, as every table that arrives does. */
typedef struct {
  char *base;
  size_t capacity;
} span;

/* The table for `destination`, to be written from byte `kept` to at least byte `needed`. The bytes
 * before `kept`, written since the last exchange, stay part of it but are now out of reach. */
span bspi_table(lane *route, int destination, size_t kept, size_t needed);
/* Enters the first `size` bytes of that table, at least 1, for the next exchange. */
void bspi_post(lane *route, int destination, size_t size);
/* That size, or 0. A posted table may be extended and posted again. */
size_t bspi_posted(const lane *route, int destination);
/* bspi_table and bspi_post in one, for a table yet to be written. NULL unless that is quick. */
char *bspi_post_quickly(lane *route, int destination, size_t size);

/* What a member tells all others. An exchange ORs the flags, and sets DIGESTS_DIFFER unless all
 * digests are equal. */
typedef struct {
  uint64_t digest;
  uint16_t flags;
} vote;
enum { DIGESTS_DIFFER = 1 };

typedef struct {
  char *data;
  size_t size;
  int source;
} arrival;

/* Valid until the next exchange on its lane or on the main lane begins. */
typedef struct {
  arrival *arrivals; /* by ascending source */
  int count;
  uint16_t flags;
} delivery;

/* Collective, and a barrier. */
const delivery *bspi_exchange(lane *route, vote mine);

/* Private memory that grows as a table does, and is given back as a table's is. `*holder` starts
 * as NULL, and must not move until the team closes. The contents last until the second next main
 * exchange. */
typedef struct block block;
span bspi_scratch(team *members, block **holder, size_t kept, size_t needed);

/* ---- Bulletins: bytes that are written once, and read in place by any neighbour. ---- */

typedef struct {
  uint64_t number, size;
} bulletin;

/* Room to write before an exchange that tells the readers `*name`. They may read until the exchange
 * after that one. At most one between two exchanges. */
char *bspi_write_bulletin(team *members, size_t size, bulletin *name);
const char *bspi_read_bulletin(team *members, bulletin name);

/* ---- Loans: bytes that go from one member's own memory to another's, past the tables. ---- */

/* The size from which a loan between this member and `peer` pays; SIZE_MAX if there are none. */
size_t bspi_smallest_loan(const team *members, int peer);
enum { NEVER_LOANED_BYTES = 4095 }; /* it is more than this */
/* The same for bytes that would have a table to themselves, so that a loan adds no message. */
size_t bspi_smallest_lone_loan(const team *members, int peer);
/* An exchange tells the borrower the address. The bytes may start to move with it, if all loans up
 * to the next settlement are made before it. A pair lends and borrows in one order. */
void bspi_lend(team *members, int borrower, const void *bytes, size_t nbytes);
void bspi_borrow(team *members, int lender, const void *remote, void *local, size_t nbytes);
/* Returns when all that this member lent or borrowed has arrived. */
void bspi_settle_loans(team *members);

/* ---- Notes: one text from each member of a team that is stuck. Any thread may use these. ---- */

enum { NOTE_BYTES = 256 };

/* True for one caller among those that can read each other's notes. */
bool bspi_ask_for_notes(team *members);
bool bspi_notes_are_wanted(const team *members);
void bspi_write_note(team *members, const char *text);
/* NULL for a member out of reach, and empty until it has written. */
const char *bspi_read_note(const team *members, int rank);

/* ---- Reading a member's memory without its help. ---- */

/* Shows the members on this host an address, and that `superstep` has begun here. */
void bspi_publish(team *members, uint64_t superstep, const void *address);
bool bspi_can_peek(const team *members, int owner);
/* Waits until `owner` has published `superstep`, and returns its address. */
const void *bspi_await_published(team *members, int owner, uint64_t superstep);
void bspi_peek(const team *members, int owner, const void *remote, void *local, size_t nbytes);

#endif
