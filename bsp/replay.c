/* glibc keeps all that a stream has read since its oldest marker. Unlike a pipe put in between,
 * that leaves a terminal a terminal, and reads nothing ahead. */
#include "bsp/replay.h"

#include "mpi_backend/backend.h"
#include "support/fail.h"
#include "support/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct _IO_marker {
  struct _IO_marker *next;
  FILE *stream;
  int position; /* if negative, from the end of the saved area */
};
extern void _IO_init_marker(struct _IO_marker *marker, FILE *stream);
extern void _IO_remove_marker(struct _IO_marker *marker);

/* fread goes past the buffer, and so past the marker, when it wants a buffer's worth. */
enum { BUFFER_BYTES = 64 << 20, IN_SAVED_AREA = 0x100 };

static char *buffer, *recording;
static size_t recorded;
static struct _IO_marker start;

void bspi_prepare_replay(bool records) {
  char *memory = mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return;
  setvbuf(stdin, buffer = memory, _IOLBF, BUFFER_BYTES);
  if (records) _IO_init_marker(&start, stdin);
}

void bspi_stop_recording(bool keep) {
  if (stdin->_markers != &start) return; /* a seek or freopen drops it too */
  _IO_remove_marker(&start);
  if (!keep || stdin->_flags & IN_SAVED_AREA || stdin->_IO_buf_base != buffer) return;
  size_t earlier = start.position < 0 ? (size_t)-start.position : 0;
  recorded = earlier + (size_t)(stdin->_IO_read_end - stdin->_IO_read_base);
  recording = bspi_allocate(recorded, 1);
  if (earlier) memcpy(recording, stdin->_IO_save_end - earlier, earlier);
  memcpy(recording + earlier, stdin->_IO_read_base, recorded - earlier);
}

/* The interrupted read has put one byte of bait in the buffer. */
static int replace_bait(void) {
  int rest = memfd_create("bsp-stdin", MFD_CLOEXEC);
  /* One call stops short of 2 GiB. */
  for (size_t done = 1; rest < 0 || done < recorded;) {
    ssize_t written =
        rest < 0 ? -1 : pwrite(rest, recording + done, recorded - done, (off_t)done - 1);
    if (written <= 0)
      bspi_fail("cannot keep %zu bytes of standard input: %s.", recorded, strerror(errno));
    done += (size_t)written;
  }
  *buffer = *recording;
  return rest;
}

int bspi_share_recording(bool *offered) {
  bspi_job_broadcast(&recorded, sizeof recorded);
  if (!recording) recording = bspi_allocate(recorded, 1);
  bspi_job_broadcast(recording, recorded);
  *offered = recorded;
  int rest = recorded && bspi_job_rank() != 0 && buffer && *buffer ? replace_bait() : -1;
  free(recording);
  recording = NULL;
  return rest;
}
