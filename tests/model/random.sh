#!/usr/bin/env bash
# Random programs give the same results on the runtime and on the model, in every configuration.
# For a longer or another run: MODEL_SUPERSTEPS=50000 MODEL_SEED=1000 tests/model/random.sh [NAME]...
source "$(dirname "$0")/common.sh"
supersteps=${MODEL_SUPERSTEPS:-1500} seed=${MODEL_SEED:-0}
(($# == 0)) || CONFIGURATIONS=("$@")
TIME_LIMIT=$((90 + supersteps / 100))

# compare CONFIGURATION P SUPERSTEPS [MODEL OPTION]...
compare() {
  local start options=(-p "$2" -n "$3" -s $((++seed)) "${@:4}")
  starter "$1" "$2"
  [[ $1 == @(auto|alltoall|sparse|bare) ]] || options+=(-D)
  capture "$model" "${options[@]}" "$calls" "${start[@]}" "$replay" "$calls"
  check "$1${BSP_CHUNK:+ in chunks of $BSP_CHUNK}${BSP_PROFILE:+, profiled}: model ${options[*]}" agreed "$3" "$2"
}

for configuration in "${CONFIGURATIONS[@]}"; do
  for p in ${MODEL_PROCESSES:-${PROCESS_COUNTS[*]}}; do
    compare "$configuration" "$p" "$supersteps"
  done
  [[ $configuration != @(auto|bare) ]] || continue
  BSP_CHUNK=7 compare "$configuration" 2 $((supersteps / 4)) -l 700
  BSP_CHUNK=128 compare "$configuration" 3 $((supersteps / 4)) -l 700
  BSP_CHUNK=65536 compare "$configuration" 3 $((supersteps / 2))
done
# The profiler adds to the tables.
for configuration in "${CONFIGURATIONS[@]}"; do
  BSP_PROFILE=$scratch/run.prof compare "$configuration" 3 $((supersteps / 2))
done
# Envelopes are smaller on a full host.
compare bare 17 $((supersteps / 4)) -l 4096

shrank_to_a_get() {
  failed_saying 'bsp_push_reg.*bsp_sync.*bsp_get\(.*Seed 5 fails.* shrank to [4-9] calls'
}
REPLAY_DROPS_GETS=1 BSP_NPROCS=2 capture "$model" -s 5 -n 100 -l 48 "$calls" "$replay" "$calls"
check "a wrong result is noticed, and shrunk to a few calls" shrank_to_a_get
finish
