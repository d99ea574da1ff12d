#!/usr/bin/env bash
# BSP_TIMEOUT ends a stuck job, and says where each process is.
source "$(dirname "$0")/../harness.sh"
build crashes debugging
TIME_LIMIT=20
export BSP_TIMEOUT=1

waiting="waiting in bsp_sync at .*$(place waiting)"
configurations=("${STARTS[@]}" alltoall)
[[ $MPI_KIND != mpich ]] || configurations+=(mixed)
for configuration in "${configurations[@]}"; do
  run "$configuration" 3 "$program" spin 1
  check "a process in an endless loop: $configuration" failed_saying BSP_TIMEOUT \
    "processes 0, 2: $waiting" "process 1: not arrived, still busy at .*$(place spin)"
done

run bare 5 "$program" stop 4
check 'a process that is stopped' failed_saying "processes 0-3: $waiting" 'process 4: no answer'
run auto 2 "$program" doze all
check 'nobody waits in BSPlib' failed_saying 'processes 0, 1: not arrived'
run bare 3 "$program" slow_supersteps all
check 'a long job with short supersteps goes on' succeeded

if [[ $MPI_KIND == mpich ]]; then
  MPIR_CVAR_NOLOCAL=1 run auto 2 "$program" spin 0
  check 'a host each' failed_saying "process 1: $waiting" "process 0: not arrived.*$(place spin)"
fi
finish
