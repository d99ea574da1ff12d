#ifndef MPI_BACKEND_HUGE_PAGES_H
#define MPI_BACKEND_HUGE_PAGES_H

#include <stddef.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };
/* A block that needs more than this takes huge pages, and so wastes less than a third. */
enum { HUGE_BLOCK_BYTES = 2 * HUGE_PAGE_BYTES };

/* A file's huge pages can be mapped only at a multiple of their size, which mmap does not seek. */
void *bspi_hint_for_huge_pages(size_t length);
/* Keeps the contents. Where Linux has none to give, small pages come with use as before. */
void bspi_fill_with_huge_pages(char *start, size_t length);

/* A neighbour's read pins each page, which for small pages takes twice as long as the copy. So
 * memory that is lent again and again is moved to huge pages. Its addresses and contents stay. */
void bspi_note_lent_memory(const void *bytes, size_t nbytes);

#endif
