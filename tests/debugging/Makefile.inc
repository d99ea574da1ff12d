debugging_tests = tests/debugging/crashes.sh tests/debugging/findings.sh \
  tests/debugging/memory_checkers.sh tests/debugging/timeout.sh
TESTS += $(debugging_tests)
EXTRA_DIST += $(debugging_tests) tests/debugging/crashes.c tests/debugging/findings.c \
  tests/debugging/freed.c tests/debugging/only_mpi.c
