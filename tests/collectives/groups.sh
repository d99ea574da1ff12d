#!/usr/bin/env bash
# Groups are machines of their own, and leave nothing behind.
source "$(dirname "$0")/../harness.sh"
build groups collectives
export MARKER=$scratch/joined

went_on() { printed 'process 0 goes on'; }
went_on_silently() { went_on && [[ ! -s $err ]]; }

for configuration in "${CONFIGURATIONS[@]}"; do
  run "$configuration" 7 "$program" machines
  check "groups keep apart, do not wait, nest, and sort: $configuration" went_on_silently
done

# Only a group that exchanges by MPI has a communicator.
for configuration in bare auto alltoall; do
  run "$configuration" 2 "$program" many_splits
  check "10,000 splits leave memory, descriptors and communicators flat: $configuration" went_on
done

for configuration in bare auto alltoall; do
  for scenario in end_inside end_in_one_group; do
    run "$configuration" 3 "$program" "$scenario"
    check "$scenario: $configuration" went_on_silently
  done
  run "$configuration" 3 "$program" exit_inside
  check "an exit of all inside groups counts as bsp_end: $configuration" printed ''
  run "$configuration" 3 "$program" fail_inside
  check "and keeps its status: $configuration" exited 3
done
finish
