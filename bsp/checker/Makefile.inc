libbsp_la_SOURCES += \
  bsp/checker/accesses.c \
  bsp/checker/checker.c bsp/checker/checker.h \
  bsp/checker/conflicts.c \
  bsp/checker/findings.c \
  bsp/checker/log.c \
  bsp/checker/meetings.c \
  bsp/checker/sanitizer.c \
  bsp/checker/snapshots.c \
  bsp/checker/state.h
