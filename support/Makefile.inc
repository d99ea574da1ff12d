parameter_reader = support/parameter_file.c support/parameters.c support/parameters.h
# For the tools, which need -lm with these.
parameter_sources = $(parameter_reader) support/prediction.c

libbsp_la_SOURCES += \
  support/clock.h \
  support/copy.c support/copy.h \
  support/fail.h \
  support/hash.h \
  support/memory.c support/memory.h \
  $(parameter_reader) \
  support/settings.c support/settings.h
