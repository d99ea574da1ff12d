# A test is a bash script that sources tests/harness.sh and prints TAP.
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
SH_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
EXTRA_DIST += tests/harness.sh

core_tests = tests/rules.sh tests/misuse.sh tests/memory.sh tests/sections.sh tests/output.sh \
  tests/settings.sh tests/wrappers.sh tests/installed.sh tests/units.sh
TESTS += $(core_tests)
EXTRA_DIST += $(core_tests) tests/huge.sh tests/programs

if HAVE_CHECK
check_PROGRAMS += tests/rules/spmd tests/units/units
endif
tests_rules_spmd_SOURCES = tests/rules/spmd.c tests/rules/spmd.h tests/rules/registration.c \
  tests/rules/transfers.c tests/rules/messages.c tests/rules/sizes.c
tests_rules_spmd_CPPFLAGS = $(AM_CPPFLAGS) -D_GNU_SOURCE $(CHECK_CFLAGS)
tests_rules_spmd_CFLAGS = $(AM_CFLAGS) $(PROGRAM_CFLAGS)
tests_rules_spmd_LDFLAGS = -no-install
tests_rules_spmd_LDADD = libbsp.la $(PROGRAM_LINK_FLAGS) $(CHECK_LIBS)

# The tests link statically too, also where --disable-static means that no archive is installed.
check_DATA = .libs/libbsp.a
.libs/libbsp.a: libbsp.la
	@test -f $@ || $(LIBTOOL) --silent --tag=CC --mode=link $(CCLD) -o $@ $(libbsp_la_OBJECTS)

# The shared library hides its internals.
tests_units_units_SOURCES = tests/units/units.c
tests_units_units_CPPFLAGS = $(libbsp_la_CPPFLAGS) $(CHECK_CFLAGS)
tests_units_units_LDADD = .libs/libbsp.a $(libbsp_la_LIBADD) $(CHECK_LIBS)

.PHONY: check-huge
check-huge:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/huge.sh
