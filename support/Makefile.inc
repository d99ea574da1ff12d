libbsp_la_SOURCES += \
  support/clock.h \
  support/copy.c support/copy.h \
  support/fail.h \
  support/hash.h \
  support/memory.c support/memory.h \
  support/settings.c support/settings.h
