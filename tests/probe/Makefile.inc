probe_tests = tests/probe/units.sh tests/probe/bspprobe.sh tests/probe/parameters.sh
TESTS += $(probe_tests)
EXTRA_DIST += $(probe_tests) tests/probe/oxford.c tests/probe/by-hand.params \
  tests/probe/version1.params tests/probe/version2.params

if HAVE_CHECK
check_PROGRAMS += tests/probe/units
endif
tests_probe_units_SOURCES = tests/probe/units.c tests/probe/units.h tests/probe/file_units.c \
  $(probe_logic)
tests_probe_units_CPPFLAGS = $(page_cppflags) $(CHECK_CFLAGS)
tests_probe_units_LDADD = $(CHECK_LIBS) -lm
