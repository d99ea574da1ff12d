scaling = $(srcdir)/benchmarks/scaling
EXTRA_DIST += benchmarks/scaling/patterns.c benchmarks/scaling/simulator.c \
  benchmarks/scaling/simulate.sh
CLEANFILES += benchmarks/scaling/patterns benchmarks/scaling/patterns.o benchmarks/scaling/simulator.o

# The whole library is compiled in, since SimGrid gives each rank a copy of the program's globals
# only. The coverage hook counts the library's work: see simulator.c.
SMPICC = smpicc
SMPI_COMPILE = $(SMPICC) -O2 -g $(AM_CFLAGS) $(DEFS) -I. $(libbsp_la_CPPFLAGS) \
  -U_GNU_SOURCE -D_GNU_SOURCE= -DSMPI_NO_OVERRIDE_MALLOC
benchmarks/scaling/patterns: $(libbsp_la_SOURCES) $(scaling)/patterns.c $(scaling)/simulator.c
	$(AM_V_GEN)$(MKDIR_P) $(@D)
	$(AM_V_at)$(SMPI_COMPILE) -c $(scaling)/patterns.c -o $@.o
	$(AM_V_at)$(SMPI_COMPILE) -c $(scaling)/simulator.c -o $(@D)/simulator.o
	$(AM_V_at)$(SMPI_COMPILE) -fvisibility=hidden -fsanitize-coverage=trace-pc -s -o $@ $@.o $(@D)/simulator.o \
	  $$(printf '$(srcdir)/%s\n' $(libbsp_la_SOURCES) | grep '\.c$$') $(libbsp_la_LIBADD) $(LIBS) \
	  $$($(NM) $(@D)/simulator.o | $(SED) -n 's/.* T __wrap_/-Wl,--wrap=/p')

# For example: make scaling SCALING_PROCESSES='256 1024'
SCALING_PROCESSES = 16 32 64 128

.PHONY: scaling
scaling: benchmarks/scaling/patterns
	$(scaling)/simulate.sh table $(SCALING_PROCESSES)
