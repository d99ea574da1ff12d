teaching_tests = tests/teaching/examples.sh tests/teaching/tutorial.sh
TESTS += $(teaching_tests)
EXTRA_DIST += $(teaching_tests)
