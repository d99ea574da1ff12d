#!/usr/bin/env bash
# Each collective agrees with a sequential result.
source "$(dirname "$0")/../harness.sh"
program=$builddir/tests/collectives/results

# right SCENARIO CONFIGURATION P [NOTE]
right() {
  run "$2" "$3" "$program" "$1"
  check "$1: $2, p = $3${4:+, $4}" printed right
}

for p in 1 2 3 4 5 6 7 8 9; do right all bare "$p"; done
right many bare 35
right large bare 2
for configuration in "${CONFIGURATIONS[@]}"; do
  right in_groups "$configuration" 9 # Has groups of 1 to 9.
  [[ $configuration == auto ]] || right large "$configuration" 3
  [[ $configuration == @(auto|bare) ]] || BSP_CHUNK=127 right small "$configuration" 3 'in chunks'
done
if [[ $MPI_KIND == mpich ]]; then
  MPIR_CVAR_NUM_CLIQUES=4 right all auto 7 'four hosts'
else
  skip 'four hosts' 'only MPICH can pretend to have them'
fi

run bare 7 "$program" float_sums
expected=$(<"$out")
for configuration in "${CONFIGURATIONS[@]}"; do
  run "$configuration" 7 "$program" float_sums
  check "sums of doubles have the same bits: $configuration" printed "$expected"
done
run bare 35 "$program" float_sums
check 'sums of doubles by a tree have the same bits on all processes' succeeded
finish
