if HAVE_JANSSON
bin_PROGRAMS += tools/bspprobe
endif

# These need no section, and so have unit tests.
probe_logic = benchmarks/bspprobe/fit.c benchmarks/bspprobe/fit.h benchmarks/bspprobe/probe.h \
  benchmarks/bspprobe/plan.c benchmarks/bspprobe/plan.h \
  benchmarks/bspprobe/relation.c benchmarks/bspprobe/relation.h $(parameter_sources)

tools_bspprobe_SOURCES = $(probe_logic) \
  benchmarks/bspprobe/json.c \
  benchmarks/bspprobe/main.c \
  benchmarks/bspprobe/measure.c \
  benchmarks/bspprobe/options.c benchmarks/bspprobe/options.h \
  benchmarks/bspprobe/progress.c benchmarks/bspprobe/progress.h \
  benchmarks/bspprobe/report.h \
  benchmarks/bspprobe/text.c \
  benchmarks/bspprobe/workload.c benchmarks/bspprobe/workload.h
tools_bspprobe_CPPFLAGS = $(page_cppflags)
tools_bspprobe_LDADD = libbsp.la tools/page/libpage.la $(PROGRAM_LINK_FLAGS)

benchmarks/bspprobe/tools_bspprobe-json.$(OBJEXT): benchmarks/bspprobe/plots.js
EXTRA_DIST += benchmarks/bspprobe/plots.js
