#include "mpi_backend/staging.h"

/* As with tables, two blocks in turn make a second barrier needless. */
char *bspi_write_bulletin(team *members, size_t size, bulletin *name) {
  block **holder = &members->bulletins[members->bulletin_count++ % 2];
  char *base = hold_block(members->memory, holder, true, 0, TABLE_OFFSET + size).base;
  *name = (bulletin){(*holder)->number, size};
  return base + TABLE_OFFSET;
}

const char *bspi_read_bulletin(team *members, bulletin name) {
  return view_block(members->memory, members->views, name.number, TABLE_OFFSET + name.size) +
         TABLE_OFFSET;
}
