libbsp_la_SOURCES += \
  bsp/globals/blanks.c bsp/globals/blanks.h \
  bsp/globals/changes.c bsp/globals/changes.h \
  bsp/globals/globals.c bsp/globals/globals.h \
  bsp/globals/graph.c bsp/globals/graph.h \
  bsp/globals/heap.c bsp/globals/heap.h \
  bsp/globals/image.c bsp/globals/image.h \
  bsp/globals/lookup.c bsp/globals/lookup.h \
  bsp/globals/own.c bsp/globals/own.h \
  bsp/globals/pack.c \
  bsp/globals/parcel.c bsp/globals/parcel.h \
  bsp/globals/span.h \
  bsp/globals/types.h \
  bsp/globals/unpack.c
if HAVE_ELFUTILS
libbsp_la_SOURCES += bsp/globals/debug_info.h bsp/globals/types.c bsp/globals/variables.c
else
libbsp_la_SOURCES += bsp/globals/no_types.c
endif
