#!/usr/bin/env bash
# The Check suites of tests/rules, in every configuration.
source "$(dirname "$0")/harness.sh"
need_check_program rules/spmd

all_passed() { succeeded && grep -qx "all passed on $1" "$out" && [[ ! -s $err ]]; }

for configuration in "${CONFIGURATIONS[@]}"; do
  for p in "${PROCESS_COUNTS[@]}"; do
    run "$configuration" "$p" "$program" registration transfers messages sizes
    check "the rules hold: $configuration, p = $p" all_passed "$p"
  done

  run "$configuration" 3 "$program" failing
  check "a failure on process 2 alone fails: $configuration" failed_saying 'failed on process 2'

  # Tables are padded, so it takes a chunk of 127 for one to be a single byte too long.
  [[ $configuration != @(auto|bare) ]] || continue
  for chunk in 1 127 128; do
    BSP_CHUNK=$chunk run "$configuration" 3 "$program" chunks
    check "chunks of $chunk: $configuration" all_passed 3
  done
  BSP_CHUNK=65536 run "$configuration" 4 "$program" registration transfers messages
  check "the rules hold in chunks: $configuration" all_passed 4
done
finish
