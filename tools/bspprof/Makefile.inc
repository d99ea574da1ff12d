if HAVE_JANSSON
bin_PROGRAMS += tools/bspprof/bspprof
noinst_LTLIBRARIES += tools/bspprof/libparts.la
endif
# The fuzzer takes all but main.
tools_bspprof_libparts_la_SOURCES = \
  tools/bspprof/analysis.c tools/bspprof/analysis.h \
  tools/bspprof/machines.c tools/bspprof/machines.h \
  tools/bspprof/messages.c tools/bspprof/messages.h \
  tools/bspprof/outputs.h \
  tools/bspprof/page_data.c \
  tools/bspprof/reader.c tools/bspprof/reader.h \
  tools/bspprof/supersteps.c tools/bspprof/supersteps.h \
  tools/bspprof/tables.c \
  tools/bspprof/timeline.c \
  tools/bspprof/trace.c \
  tools/bspprof/wording.c tools/bspprof/wording.h \
  support/memory.c $(parameter_sources)
tools_bspprof_libparts_la_CPPFLAGS = $(page_cppflags)
tools_bspprof_bspprof_SOURCES = tools/bspprof/main.c
tools_bspprof_bspprof_CPPFLAGS = $(page_cppflags)
tools_bspprof_bspprof_LDADD = tools/bspprof/libparts.la tools/page/libpage.la -lm

$(tools_bspprof_bspprof_OBJECTS): tools/bspprof/profile.js
EXTRA_DIST += tools/bspprof/profile.js
