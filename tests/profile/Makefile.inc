profile_tests = tests/profile/recording.sh tests/profile/reading.sh tests/profile/page.sh
TESTS += $(profile_tests)
EXTRA_DIST += $(profile_tests) tests/profile/common.sh tests/profile/workloads.c \
  tests/profile/communicators.c tests/profile/unshared_folder.c tests/profile/faulty_disk.c \
  tests/profile/version1.prof.gz tests/profile/gestures.js

if HAVE_JANSSON
check_PROGRAMS += tests/profile/simulate tests/profile/fuzz
endif
tests_profile_simulate_SOURCES = tests/profile/simulate.c bsp/profile/log.c
tests_profile_simulate_CPPFLAGS = $(page_cppflags)
tests_profile_fuzz_SOURCES = tests/profile/fuzz.c
tests_profile_fuzz_CPPFLAGS = $(page_cppflags)
tests_profile_fuzz_LDADD = $(tools_bspprof_bspprof_LDADD)
