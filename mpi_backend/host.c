#include "mpi_backend/host.h"

#include "mpi_backend/huge_pages.h"
#include "mpi_backend/packing.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* Only the pages that are written take memory. */
#define FILE_BYTES ((off_t)(MAX_SHARED_BLOCKS * MAX_TABLE_BYTES))
/* Bounds the list of units. */
#define MOST_PACKED_BYTES ((size_t)1 << 40)
/* Each ordered pair may have two blocks a lane. */
enum { MAX_NEIGHBOURS = 1536 };

int bspi_create_host_file(void) {
  struct rlimit limit;
  off_t size = FILE_BYTES;
  if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < (rlim_t)size)
    size = (off_t)smaller(limit.rlim_cur, MOST_PACKED_BYTES);
  int file = memfd_create("superstep", MFD_CLOEXEC);
  if (file >= 0 && ftruncate(file, size)) {
    close(file);
    return -1;
  }
  return file;
}

/* The inode tells the right file from a stranger's, where ranks have a pid namespace each. */
int bspi_open_host_file(pid_t os_pid, int file, ino_t inode) {
  char path[64];
  struct stat about;
  snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)os_pid, file);
  if (stat(path, &about) || about.st_ino != inode) return -1;
  return open(path, O_RDWR | O_CLOEXEC);
}

/* There are count² envelopes, so they shrink as a host fills. */
static size_t envelope_bytes(int count) { return count <= 16 ? 640 : count <= 128 ? 384 : 128; }

/* All stages together fit in a core's own cache. */
static size_t stage_bytes(size_t count) {
  return round_up(larger(2 << 10, smaller(16 << 10, (256 << 10) / count)), CACHE_LINE);
}

static size_t head_bytes(const host *here) {
  return sizeof(board) + (size_t)here->count * sizeof(notice);
}

static size_t lane_bytes(const host *here) {
  return 2 * (size_t)here->count * (size_t)here->count * envelope_bytes(here->count);
}

size_t bspi_board_bytes(const host *here) {
  return head_bytes(here) + LANE_COUNT * lane_bytes(here);
}

void bspi_place_board(host *here, char *base) {
  here->board = (board *)base;
  here->envelope_bytes = envelope_bytes(here->count);
  here->stage_bytes = stage_bytes((size_t)here->count);
  for (size_t name = 0; name < LANE_COUNT; name++)
    here->envelopes[name] = base + head_bytes(here) + name * lane_bytes(here);
}

bool bspi_map_host(host *here) {
  if (here->count > MAX_NEIGHBOURS) {
    errno = EUSERS;
    return false;
  }
  struct stat about;
  if (fstat(here->file, &about)) return false;
  here->unit_count = about.st_size < FILE_BYTES ? (size_t)about.st_size / UNIT_BYTES : 0;
  here->block_stride = is_packed(here) ? UNIT_BYTES : MAX_TABLE_BYTES;
  here->mapped = bspi_board_bytes(here) + here->unit_count;
  if (round_up(here->mapped, UNIT_BYTES) > (size_t)about.st_size) {
    errno = EFBIG;
    return false;
  }
  char *base = mmap(NULL, here->mapped, PROT_READ | PROT_WRITE, MAP_SHARED, here->file, 0);
  if (base == MAP_FAILED) return false;
  bspi_place_board(here, base);
  here->units_taken = (bool *)base + bspi_board_bytes(here);
  return true;
}

/* Writable for readers too, because bsp_hpmove hands out pointers into their tables. */
bool bspi_map_from_file(const host *here, size_t number, char **base, size_t old_length,
                        size_t length) {
  bool is_huge = length > HUGE_BLOCK_BYTES;
  if (*base && is_huge) {
    munmap(*base, old_length);
    *base = NULL;
  }
  char *mapped =
      *base ? mremap(*base, old_length, length, MREMAP_MAYMOVE)
            : mmap(is_huge ? bspi_hint_for_huge_pages(length) : NULL, length,
                   PROT_READ | PROT_WRITE, MAP_SHARED, here->file, block_offset(here, number));
  if (mapped != MAP_FAILED) *base = mapped;
  return mapped != MAP_FAILED;
}

void bspi_close_host(host *here) {
  if (here->board) munmap(here->board, here->mapped);
  if (here->file >= 0) close(here->file);
  here->board = NULL;
  here->file = -1;
}

static int by_rank(const void *rank, const void *member) {
  return *(const int *)rank - ((const neighbour *)member)->rank;
}

int bspi_seat_of(const host *here, int rank) {
  if (rank < here->count && here->neighbours[rank].rank == rank) return rank;
  const neighbour *found =
      bsearch(&rank, here->neighbours, (size_t)here->count, sizeof *found, by_rank);
  return found ? (int)(found - here->neighbours) : -1;
}

bool bspi_read_process(pid_t os_pid, const void *remote, void *local, size_t nbytes) {
  /* One call stops short of 2 GiB. */
  for (size_t done = 0; done < nbytes;) {
    struct iovec to = {(char *)local + done, nbytes - done};
    struct iovec from = {(char *)remote + done, nbytes - done};
    ssize_t moved = process_vm_readv(os_pid, &to, 1, &from, 1, 0);
    if (moved <= 0) return false;
    done += (size_t)moved;
  }
  return true;
}
