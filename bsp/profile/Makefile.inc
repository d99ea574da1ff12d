libbsp_la_SOURCES += \
  bsp/profile/file.c bsp/profile/file.h \
  bsp/profile/format.h \
  bsp/profile/log.c bsp/profile/log.h \
  bsp/profile/profiler.c bsp/profile/profiler.h
