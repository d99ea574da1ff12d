#!/usr/bin/env bash
# Hundreds of processes, under SimGrid. The benchmark checks its data. Its clock is simulated, so
# its figures are the same on any machine.
source "$(dirname "$0")/../harness.sh"
if ! type -P smpicc >/dev/null || [[ $MPI_KIND != mpich ]] || ((${#SANITIZER_FLAGS[@]})); then
  echo '1..0 # SKIP needs SimGrid, and is run in the plain MPICH build only'
  exit
fi
simulate=$srcdir/benchmarks/scaling/simulate.sh

TIME_LIMIT=180 capture make -s benchmarks/scaling/patterns
check 'the library builds for the simulator' succeeded

timed() { succeeded && (($(grep -cE $'\t[0-9.]+$' "$out") == $1)); }
CORES_A_HOST=3 capture "$simulate" bsp 128 twolevel words stencil_get register
check 'two stages between 43 hosts' timed 3
CORES_A_HOST=32 capture "$simulate" bsp 64 twolevel words
check 'two large hosts' timed 1
CORES_A_HOST=44 capture "$simulate" bsp 128 auto half_rows
check 'messages that outgrow their opening' timed 1
capture "$simulate" bsp 128 sparse words
check 'three stages between 128 processes' timed 1

# leads PATTERN FACTOR
leads() { awk -v name="$1" -v least="$2" '$2 == name && $5 >= least { n++ } END { exit !n }' "$out"; }
capture "$simulate" table 128
check 'an empty superstep is 5 times as fast as bare collectives' leads empty 5
check 'a stencil is 5 times as fast' leads stencil 5
check 'single words are 2 times as fast' leads words 2
check 'large blocks are at most 1.1 times slower' leads blocks 0.91
finish
