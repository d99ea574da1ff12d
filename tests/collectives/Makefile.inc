collectives_tests = tests/collectives/results.sh tests/collectives/groups.sh \
  tests/collectives/mistakes.sh tests/collectives/own_names.sh tests/collectives/fortran.sh
TESTS += $(collectives_tests)
EXTRA_DIST += $(collectives_tests) tests/collectives/fixed.f tests/collectives/free.f90 \
  tests/collectives/carried.f90 tests/collectives/groups.c tests/collectives/mistakes.c \
  tests/collectives/own_names.c tests/collectives/typed_operator.c

check_PROGRAMS += tests/collectives/results
tests_collectives_results_SOURCES = tests/collectives/results.c tests/collectives/common.h \
  tests/collectives/moves.c tests/collectives/reductions.c tests/collectives/supersteps.c
tests_collectives_results_CPPFLAGS = $(AM_CPPFLAGS) -D_GNU_SOURCE
tests_collectives_results_CFLAGS = $(AM_CFLAGS) $(PROGRAM_CFLAGS)
tests_collectives_results_LDFLAGS = -no-install
tests_collectives_results_LDADD = libbsp.la $(PROGRAM_LINK_FLAGS)
