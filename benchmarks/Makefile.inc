EXTRA_DIST += benchmarks/supersteps.c
CLEANFILES += benchmarks/supersteps

# Built as a user would. For example: make bench BENCH_PROCESSES=8 BENCH_CASES=sweep
BENCH_PROCESSES = 2
BENCH_CASES =

.PHONY: bench
bench: all
	$(MKDIR_P) benchmarks
	tools/bspcc -O2 -o benchmarks/supersteps $(srcdir)/benchmarks/supersteps.c
	tools/bsprun -n $(BENCH_PROCESSES) benchmarks/supersteps $(BENCH_PROCESSES) $(BENCH_CASES)

EXTRA_DIST += benchmarks/collectives.c
CLEANFILES += benchmarks/collectives

.PHONY: bench-collectives
bench-collectives: all
	$(MKDIR_P) benchmarks
	tools/bspcc -O2 -o benchmarks/collectives $(srcdir)/benchmarks/collectives.c
	tools/bsprun -n $(BENCH_PROCESSES) benchmarks/collectives $(BENCH_CASES)
