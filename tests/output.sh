#!/usr/bin/env bash
# Output is whole and complete, and a job that is cut short says why and leaves nothing running.
source "$(dirname "$0")/harness.sh"
build output
TIME_LIMIT=20

letters=(a b c)
long_lines=$(
  printf '%s\n' before after
  for pid in 0 1 2; do
    padding=$(printf '%994s' '' | tr ' ' "${letters[pid]}")
    printf "%02d $pid $padding\n" {0..19}
  done
)
printed_long_lines() { printed_in_any_order "$long_lines"; }
aborted() { failed_saying 'gave up at 42' && grep -q 'last words' "$out"; }

# Zombies count as gone: in a container, nobody may collect orphans.
all_gone() {
  local pid
  while read -r pid; do
    ! grep -sq '^State:.[^Z]' "/proc/$pid/status" || return
  done <"$scratch/pids"
}
all_started() { (($(grep -xE '[0-9]+' "$out" | tee "$scratch/pids" | wc -l) == 3)); }
soon() {
  local tries=$((TIME_LIMIT * 20))
  until "$@"; do ((--tries)) && sleep 0.05 || return; done
}

# Sends the signal to the command that a user would have typed, and to nothing else.
signal_ends_job() {
  : >"$out"
  env --default-signal=INT "${start[@]}" "$program" never_ends >"$out" 2>"$err" &
  local job=$! started=true ended=true
  soon all_started || started=false
  echo "$job" >>"$scratch/pids"
  kill -s "$1" "$job"
  if ! soon all_gone; then
    ended=false
    xargs kill -s KILL <"$scratch/pids"
  fi
  wait "$job"
  status=$?
  $started && $ended && ((status != 0))
} 2>/dev/null

for configuration in "${STARTS[@]}"; do
  starter "$configuration" 3
  capture "${start[@]}" "$program" long_lines
  check "lines stay whole in a file: $configuration" printed_long_lines
  capture bash -o pipefail -c '"$@" | cat' - "${start[@]}" "$program" long_lines
  check "lines stay whole in a pipe: $configuration" printed_long_lines
  capture script -qec "$(printf '%q ' "${start[@]}" "$program" long_lines)" /dev/null
  sed -i 's/\r//g' "$out"
  check "lines stay whole on a terminal: $configuration" printed_long_lines
  run "$configuration" 3 "$program" unfinished_line
  check "an unfinished line is not lost: $configuration" printed 'no line end'

  for scenario in abort_before abort_after; do
    run "$configuration" 3 "$program" $scenario
    check "$scenario: $configuration" aborted
  done
  run "$configuration" 3 "$program" abort_with_null
  check "bsp_abort(NULL): $configuration" failed
  run "$configuration" 3 "$program" killed
  check "a killed process fails the job: $configuration" test $((status != 0 && status != 124)) = 1

  for signal in INT TERM KILL; do
    check "SIG$signal ends every process: $configuration" signal_ends_job $signal
  done

  run "$configuration" 2 "$program" count_input < <(head -c 3000000 /dev/zero)
  check "3 MB of input wait for process 0: $configuration" printed 3000000
done

for configuration in "${CONFIGURATIONS[@]}"; do
  run "$configuration" 3 "$program" abort_inside
  check "bsp_abort flushes, reports and ends all: $configuration" aborted
done

run bare 3 "$program" superstep_order
check 'started bare, output comes in superstep order' printed "$(seq 0 29)"

capture bsprun -n 2 --mpirun,-host --mpirun,localhost:2 "$program" count_input <<<'12345'
check 'input reaches process 0 when hosts are named' printed 6
finish
