# The tools compile these in too.
parameter_sources = support/parameter_file.c support/parameters.c support/parameters.h

libbsp_la_SOURCES += \
  support/clock.h \
  support/copy.c support/copy.h \
  support/fail.h \
  support/hash.h \
  support/memory.c support/memory.h \
  $(parameter_sources) \
  support/settings.c support/settings.h
