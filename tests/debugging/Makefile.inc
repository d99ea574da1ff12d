debugging_tests = tests/debugging/findings.sh
TESTS += $(debugging_tests)
EXTRA_DIST += $(debugging_tests) tests/debugging/findings.c
