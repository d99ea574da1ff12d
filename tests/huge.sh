#!/usr/bin/env bash
# 2.5 GiB between two processes, by put and then by get, within 16 GiB. Run it alone, by
# `make check-huge`.
source "$(dirname "$0")/harness.sh"
build memory
TIME_LIMIT=300
ulimit -v $((16 << 20))

for configuration in "${CONFIGURATIONS[@]}"; do
  [[ $configuration != mixed ]] || continue # Two processes on two hosts are `sparse` again.
  run "$configuration" 2 "$program" huge
  check "2.5 GiB each way: $configuration, $(head -n 1 "$out")" succeeded
done

program=$builddir/tests/collectives/results
for configuration in bare alltoall sparse; do
  run "$configuration" 2 "$program" huge
  check "collectives of 2.25 GiB a part: $configuration" printed right
done
finish
