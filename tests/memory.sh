#!/usr/bin/env bash
# Memory stays in proportion to the traffic. The limits are in programs/memory.c.
source "$(dirname "$0")/harness.sh"
if ((${#SANITIZER_FLAGS[@]})); then
  echo '1..0 # SKIP sanitizers hold on to freed memory'
  exit
fi
build memory

for configuration in "${CONFIGURATIONS[@]}"; do
  run "$configuration" 8 "$program" one_large_put
  check "a put of 256 MiB costs no multiple of p: $configuration" succeeded
  run "$configuration" 2 "$program" burst
  check "the memory of a burst is given back: $configuration" succeeded
  run "$configuration" 2 "$program" many_supersteps
  check "memory is flat over many supersteps: $configuration" succeeded
done
run bare 2 "$program" bursts_between_groups
check "the memory of a burst that recurs is kept, also across groups" succeeded
run bare 3 "$program" senders_take_turns
check "under ulimit -v, old messages make way for new ones, also across groups" succeeded
finish
