/* The reference transport: MPI_Alltoall of headers, then rounds of MPI_Alltoallv. */
#include "mpi_backend/ranks.h"
#include "mpi_backend/team.h"
#include "support/memory.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

enum { INLINE_BYTES = 40 };
/* Bounds each staging buffer, and with it every count, displacement and total. */
enum { STAGING_BYTES = 64 << 20 };

typedef struct {
  char contents[INLINE_BYTES]; /* the table, if it fits */
  uint64_t digest;
  uint64_t largest; /* the sender's largest table for the rounds */
  uint32_t size_low;
  uint16_t size_high;
  uint16_t flags;
} header;

/* One direction of the rounds. All arrays are by rank. */
typedef struct {
  header *headers;
  char **tables;
  int *counts, *displacements;
  block *staging;
} side;

typedef struct {
  side out, in;
} state;

static size_t size_in(const header *head) { return (size_t)head->size_high << 32 | head->size_low; }

static side open_side(size_t size) {
  return (side){.headers = bspi_allocate(size, sizeof(header)),
                .tables = bspi_allocate(size, sizeof(char *)),
                .counts = bspi_allocate(size, sizeof(int)),
                .displacements = bspi_allocate(size, sizeof(int))};
}

static void close_side(side *direction) {
  free(direction->headers);
  free(direction->tables);
  free(direction->counts);
  free(direction->displacements);
}

static void *open_alltoall(lane *route) {
  state *self = bspi_allocate(1, sizeof *self);
  self->out = open_side((size_t)route->members->size);
  self->in = open_side((size_t)route->members->size);
  return self;
}

static void close_alltoall(void *opened) {
  state *self = opened;
  close_side(&self->out);
  close_side(&self->in);
  free(self);
}

static void write_headers(const lane *route, side *out, vote mine) {
  const team *members = route->members;
  size_t largest = 0;
  for (int rank = 0; rank < members->size; rank++) {
    const pairing *pair = &route->pairings[rank];
    size_t size = pair->size && is_remote(members, rank) ? pair->size : 0;
    header *head = &out->headers[rank];
    head->size_low = (uint32_t)size;
    head->size_high = (uint16_t)(size >> 32);
    head->digest = mine.digest;
    head->flags = mine.flags;
    out->tables[rank] = pair->data;
    if (size > INLINE_BYTES)
      largest = larger(largest, size);
    else if (size)
      memcpy(head->contents, pair->data, size);
  }
  for (int rank = 0; rank < members->size; rank++) out->headers[rank].largest = largest;
}

/* Returns the largest table of the whole team that needs the rounds. */
static size_t read_headers(lane *route, side *in, vote *all) {
  size_t largest = 0;
  for (int rank = 0; rank < route->members->size; rank++) {
    header *head = &in->headers[rank];
    size_t size = size_in(head);
    merge_vote(all, head->digest, head->flags);
    largest = larger(largest, head->largest);
    if (size > INLINE_BYTES)
      in->tables[rank] = bspi_expect_table(route, rank, size);
    else if (size)
      add_arrival(route, rank, head->contents, size);
  }
  return largest;
}

typedef struct {
  char *buffer;
  bool staged;
} round_plan;

/* Sets the counts for the chunk that starts at `offset` in each table. A lone chunk needs no
 * staging. */
static round_plan plan_round(team *members, side *direction, size_t offset, size_t chunk) {
  int total = 0, partners = 0;
  char *lone = (char *)direction->headers; /* some buffer, even if there is nothing */
  for (int rank = 0; rank < members->size; rank++) {
    size_t size = size_in(&direction->headers[rank]);
    int count = size > INLINE_BYTES && size > offset ? (int)smaller(size - offset, chunk) : 0;
    direction->counts[rank] = count;
    direction->displacements[rank] = count ? total : 0;
    if (!count) continue;
    total += count;
    partners++;
    lone = direction->tables[rank] + offset;
  }
  if (partners <= 1) return (round_plan){lone, false};
  return (round_plan){bspi_scratch(members, &direction->staging, 0, (size_t)total).base, true};
}

static void move_round(team *members, state *self, size_t offset, size_t chunk) {
  side *out = &self->out, *in = &self->in;
  round_plan sent = plan_round(members, out, offset, chunk);
  round_plan received = plan_round(members, in, offset, chunk);
  for (int rank = 0; sent.staged && rank < members->size; rank++)
    if (out->counts[rank])
      memcpy(sent.buffer + out->displacements[rank], out->tables[rank] + offset,
             (size_t)out->counts[rank]);

  if (bspi_must_not_block(members)) {
    MPI_Request request;
    MPI_Ialltoallv(sent.buffer, out->counts, out->displacements, MPI_BYTE, received.buffer,
                   in->counts, in->displacements, MPI_BYTE, members->comm, &request);
    bspi_await_requests(&request, 1, members->waiting.spins);
  } else {
    MPI_Alltoallv(sent.buffer, out->counts, out->displacements, MPI_BYTE, received.buffer,
                  in->counts, in->displacements, MPI_BYTE, members->comm);
  }

  for (int rank = 0; received.staged && rank < members->size; rank++)
    if (in->counts[rank])
      memcpy(in->tables[rank] + offset, received.buffer + in->displacements[rank],
             (size_t)in->counts[rank]);
}

static void move_headers(const team *members, state *self) {
  if (bspi_must_not_block(members)) {
    MPI_Request request;
    MPI_Ialltoall(self->out.headers, sizeof(header), MPI_BYTE, self->in.headers, sizeof(header),
                  MPI_BYTE, members->comm, &request);
    bspi_await_requests(&request, 1, members->waiting.spins);
  } else {
    MPI_Alltoall(self->out.headers, sizeof(header), MPI_BYTE, self->in.headers, sizeof(header),
                 MPI_BYTE, members->comm);
  }
}

static void exchange(lane *route, vote *all) {
  team *members = route->members;
  state *self = route->transport_state;
  write_headers(route, &self->out, *all);
  move_headers(members, self);
  size_t largest = read_headers(route, &self->in, all);
  if (!largest) return;
  size_t share = larger(STAGING_BYTES / (size_t)members->size, 1);
  size_t chunk = smaller((size_t)bspi_settings.chunk, share);
  for (size_t offset = 0; offset < largest; offset += chunk)
    move_round(members, self, offset, chunk);
}

const transport bspi_alltoall = {"alltoall", open_alltoall, exchange, close_alltoall};
