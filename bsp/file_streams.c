/* libstdc++ keeps no list of its file buffers. But each holds a FILE, of which glibc does keep a
 * list, so a buffer is known by its virtual table together with such a FILE. */
#include "bsp/file_streams.h"

#include "bsp/globals/heap.h"
#include "bsp/globals/image.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <unistd.h>

#define FILEBUF "St13basic_filebufIcSt11char_traitsIcEE"
extern const void *const filebuf_table[] __asm__("_ZTV" FILEBUF) __attribute__((weak));
extern int sync_filebuf(void *buffer) __asm__("_ZN" FILEBUF "4syncEv") __attribute__((weak));
extern FILE *_IO_list_all;
extern void _IO_list_lock(void), _IO_list_unlock(void);
extern void *__libc_stack_end;

/* After the eight words of a streambuf, and a lock. */
enum { FILE_OFFSET = 8 * sizeof(void *) + sizeof(pthread_mutex_t) };

/* A file buffer writes to the descriptor, so its FILE never gets a buffer. */
static bool may_be_a_streams(FILE *file) {
  return file->_fileno > STDERR_FILENO && __fwritable(file) && !__fbufsize(file);
}

/* Returns how many buffers it has flushed. */
static long flush_within(address_range span) {
  long count = 0;
  for (char *at = span.start; at + FILE_OFFSET + WORD <= span_end(span); at += WORD) {
    if (pointer_at(at) != (const char *)&filebuf_table[2]) continue;
    FILE *file = _IO_list_all;
    while (file && (char *)file != pointer_at(at + FILE_OFFSET)) file = file->_chain;
    if (!file || !may_be_a_streams(file)) continue;
    sync_filebuf(at);
    count++;
  }
  return count;
}

static void find_and_flush(long missing) {
  char *frame = __builtin_frame_address(0);
  if (gettid() == getpid())
    missing -= flush_within((address_range){frame, (size_t)((char *)__libc_stack_end - frame)});
  size_t count = 0;
  const program_module *modules = bspi_modules(&count);
  for (size_t m = 0; m < count && missing > 0; m++) missing -= flush_within(modules[m].data);
  if (missing <= 0) return;
  heap_census *heap = bspi_heap_census();
  const address_range *blocks = bspi_heap_small_blocks(heap, &count);
  for (size_t i = 0; i < count && missing > 0; i++) missing -= flush_within(blocks[i]);
  bspi_heap_free(heap);
}

void bspi_flush_file_streams(void) {
  static bool searching; /* a failure in the search flushes too */
  stack_t signal_stack;
  if (!sync_filebuf || searching) return;
  if (sigaltstack(NULL, &signal_stack) != 0 || signal_stack.ss_flags & SS_ONSTACK) return;
  searching = true;
  _IO_list_lock();
  long candidates = 0;
  for (FILE *file = _IO_list_all; file; file = file->_chain) candidates += may_be_a_streams(file);
  if (candidates) find_and_flush(candidates);
  _IO_list_unlock();
  searching = false;
}
