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
BSP_CHECK=1 right in_groups bare 3 checked
BSP_PROFILE=$scratch/run.prof right in_groups bare 3 profiled
for configuration in "${CONFIGURATIONS[@]}"; do
  # Nine processes have groups of 1 to 9. With five, the transports that only carry take less time.
  [[ $configuration == @(auto|bare|mixed) ]] && p=9 || p=5
  right in_groups "$configuration" "$p"
  [[ $configuration == @(auto|twolevel) ]] || right large "$configuration" 3
  [[ $configuration == @(auto|bare) ]] || BSP_CHUNK=127 right small "$configuration" 3 'in chunks'
done
if [[ $MPI_KIND == mpich ]]; then
  MPIR_CVAR_NUM_CLIQUES=4 right all auto 7 'four hosts'
  MPIR_CVAR_NUM_CLIQUES=3 right many auto 34 'three hosts'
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
