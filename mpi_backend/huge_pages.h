#ifndef MPI_BACKEND_HUGE_PAGES_H
#define MPI_BACKEND_HUGE_PAGES_H

#include <stddef.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* A neighbour's read pins each page, which for small pages takes twice as long as the copy. So
 * memory that is lent again and again is moved to huge pages. Its addresses and contents stay. */
void bspi_note_lent_memory(const void *bytes, size_t nbytes);

#endif
