libbsp_la_SOURCES += fortran/calls.c fortran/collectives.c fortran/units.c fortran/units.h
EXTRA_DIST += fortran/bsp.f90

if HAVE_FORTRAN
noinst_SCRIPTS += tools/bspfort
include_HEADERS += include/fbsp.h
nodist_include_HEADERS = fortran/bsp.mod
CLEANFILES += fortran/bsp.mod

# The compiler leaves a module that has not changed as it is.
fortran/bsp.mod: fortran/bsp.f90 include/fbsp.h
	$(AM_V_GEN)$(MKDIR_P) fortran && \
	  $(MPIFC) -fsyntax-only -I$(srcdir)/include -Jfortran $(srcdir)/fortran/bsp.f90 && touch $@
endif

EXTRA_DIST += benchmarks/fortran_calls.f90 benchmarks/c_calls.c
CLEANFILES += benchmarks/fortran_calls benchmarks/c_calls.o

.PHONY: bench-fortran
bench-fortran: all
	$(MKDIR_P) benchmarks
	tools/bspcc -O2 -c -o benchmarks/c_calls.o $(srcdir)/benchmarks/c_calls.c
	tools/bspfort -O2 -o benchmarks/fortran_calls $(srcdir)/benchmarks/fortran_calls.f90 \
	  benchmarks/c_calls.o
	tools/bsprun -n $(BENCH_PROCESSES) benchmarks/fortran_calls
