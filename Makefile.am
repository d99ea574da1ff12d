ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -I$(top_srcdir)/include
AM_CFLAGS = -std=c11 -Wall -Wextra

# Each folder's Makefile.inc adds to these.
bin_PROGRAMS =
bin_SCRIPTS =
noinst_PROGRAMS =
noinst_LTLIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
CLEANFILES =
EXTRA_DIST = LICENSE docs quickstart
dist_doc_DATA = CHANGELOG.md CONTRIBUTING.md README.md

lib_LTLIBRARIES = libbsp.la
libbsp_la_SOURCES =
libbsp_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir) -D_GNU_SOURCE $(HWLOC_CFLAGS) $(ELFUTILS_CFLAGS)
# Vectorising two adjacent counters would stall the next call on a store that it cannot forward.
libbsp_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -fno-semantic-interposition -fno-plt \
  -fno-tree-slp-vectorize
# Exit and signal handlers lead into the library, so it must outlast dlclose.
libbsp_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete
libbsp_la_LIBADD = $(HWLOC_LIBS) $(ELFUTILS_LIBS)

include include/Makefile.inc
include support/Makefile.inc
include mpi_backend/Makefile.inc
include bsp/Makefile.inc
include bsp/collectives/Makefile.inc
include bsp/checker/Makefile.inc
include bsp/globals/Makefile.inc
include bsp/profile/Makefile.inc
include tools/Makefile.inc
include fortran/Makefile.inc
include tools/page/Makefile.inc
include tools/bspprof/Makefile.inc
include examples/Makefile.inc
include benchmarks/Makefile.inc
include benchmarks/scaling/Makefile.inc
include man/Makefile.inc
include benchmarks/bspprobe/Makefile.inc
include tests/Makefile.inc
include tests/clusters/Makefile.inc
include tests/collectives/Makefile.inc
include tests/debugging/Makefile.inc
include tests/model/Makefile.inc
include tests/porting/Makefile.inc
include tests/probe/Makefile.inc
include tests/profile/Makefile.inc
include tests/shipping/Makefile.inc
include tests/teaching/Makefile.inc
