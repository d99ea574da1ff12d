#!/usr/bin/env bash
# A crash, a kill or an early exit ends the job with one line that names the process, and leaves
# no process behind.
source "$(dirname "$0")/../harness.sh"
build crashes debugging
TIME_LIMIT=20
pids=$scratch/pids

is_alive() { [[ -e /proc/$1 && $(cat "/proc/$1/stat" 2>/dev/null) == *') '[^Z]* ]]; }
all_gone() {
  local pid tries=0
  (($(wc -l <"$pids") == 3)) || return
  while read -r pid; do
    while is_alive "$pid"; do
      ((++tries < 100)) || { kill -KILL "$pid"; return 1; }
      sleep 0.05
    done
  done <"$pids"
}

# The harness would take a status of 137 for its own time limit.
ended_saying() {
  ((status != 0 && status != 124 && SECONDS < TIME_LIMIT)) && said "$@" && all_gone &&
    (($(grep -cE '^bsp: | on process [0-9]' "$err") <= 1))
}

# ends SCENARIO VICTIM REGEX...
ends() {
  : >"$pids"
  SECONDS=0
  run "$configuration" 3 "$program" "$1" "$2" "$pids" 2>/dev/null
  check "$1 on $2: $configuration${link-}" ended_saying "${@:3}"
}
crashes() { ends "$1" "$2" "$(place "$1") ?crash on process $2, superstep 1" "${@:3}"; }

for configuration in "${STARTS[@]}"; do
  crashes null_pointer 0 'segmentation fault at address 0x8' NULL
  crashes null_pointer 1
  ends null_pointer all "$(place null_pointer) ?crash on process"
  crashes in_memcpy 2
  crashes in_put 1 'inside bsp_put'
  crashes in_sync 1 'inside bsp_sync'
  crashes deep_recursion 1 'stack overflow'
  crashes failed_assert 1 aborted
  ((${#SANITIZER_FLAGS[@]})) || ends damaged_heap 1 'crash on process 1'
  # Open MPI's launcher names the rank itself.
  ends killed 0 'process (rank )?0 '
  ends killed 2 'process (rank )?2 '
  ends terminated 1 'process (rank )?1 '
  ends quick_exit_0 1 'process (rank )?1 '
  ends exit_0 0 "process 0 is in exit at $(place exit_0)" "$(place waiting)"
  ends exit_3 2 "process 2 is in exit at $(place exit_3)"
  run "$configuration" 3 "$program" own_handler 1
  check "the program's own handler recovers: $configuration" printed recovered

  for signal in KILL INT; do
    : >"$pids"
    starter "$configuration" 3
    set -m # For a process group of its own.
    env --default-signal=INT "${start[@]}" "$program" doze 1 "$pids" >"$out" 2>"$err" &
    job=$!
    set +m
    for ((tries = 0; tries < 400 && $(wc -l <"$pids") < 3; tries++)); do sleep 0.05; done
    # Ctrl-C goes to a whole process group.
    if [[ $signal == INT ]]; then kill -INT -- "-$job"; else kill -KILL "$job"; fi
    wait "$job" 2>/dev/null
    status=$? SECONDS=0
    check "SIG$signal to what was started leaves nothing: $configuration" ended_saying
  done
done

configuration=bare
crashes beyond_file 1 'bus error'
crashes arithmetic 1 arithmetic
crashes illegal 1 illegal
crashes in_fast_put 1
check 'the status is that of the signal' test "$status" = 139 -o ${#SANITIZER_FLAGS[@]} != 0

link=', static library'
compile bspcc -O2 --static-libbsp "$source_file" -o "$program"
crashes in_fast_put 1
crashes in_sync 0
ends exit_0 1 "process 1 is in exit at $(place exit_0)"

link=', fortified'
if ((${#SANITIZER_FLAGS[@]} == 0)); then
  compile bspcc -O2 -D_FORTIFY_SOURCE=2 "$source_file" -o "$program"
  crashes in_memcpy 1
fi

link=', no debug information'
compile bspcc -O2 -g0 "$source_file" -o "$program"
ends in_put 1 "$([[ $HAVE_ELFUTILS == no ]] || echo in_put)\+0x[0-9a-f]+: crash on process 1"

link=', Clang'
if ((${#SANITIZER_FLAGS[@]} == 0)) && type -P clang >/dev/null; then
  MPICH_CC=clang OMPI_CC=clang compile bspcc -O2 "$source_file" -o "$program"
  crashes null_pointer 1
  crashes in_fast_put 1
  ends exit_3 2 "process 2 is in exit at $(place exit_3)"
else
  skip 'lines with Clang' 'needs clang, and a library without sanitizers'
fi
finish
