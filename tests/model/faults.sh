#!/usr/bin/env bash
# Under a fault, a random program gives the model's results, or a message names the cause within
# 5 seconds. No process stays behind. For every case instead of a sample, in some configurations:
#   FAULTS=all tests/model/faults.sh [NAME]...
source "$(dirname "$0")/common.sh"
if ((${#SANITIZER_FLAGS[@]})); then
  echo '1..0 # SKIP sanitizers need their own allocator and a vast address space'
  exit
fi
(($# == 0)) || CONFIGURATIONS=("$@")
TIME_LIMIT=5 p=3 supersteps=300 mark=$scratch/mark lock=$scratch/lock
"$MPICC" -O1 -D_GNU_SOURCE -shared -fPIC "$srcdir/tests/model/saboteur.c" -o "$scratch/saboteur.so"
"$model" -D -p $p -s 3 -n $supersteps "$calls"

# sabotage FAULT [PROGRAM ARGUMENT]: see saboteur.c. Each process holds the lock while it lives.
sabotage() {
  fault=$1
  (($# > 1)) || set -- "$1" "$replay" "$calls"
  rm -f "$mark"
  run "$configuration" $p flock --shared --no-fork "$lock" \
    env LD_PRELOAD="$scratch/saboteur.so" SABOTAGE="$fault" SABOTAGE_MARK="$mark" "${@:2}" 2>/dev/null
}

struck() { [[ -e $mark ]]; }
all_gone() { flock --wait 5 "$lock" true; }
right() { succeeded && grep -qx "$supersteps supersteps agree on $p processes" "$out"; }
# UCX may meet a limit before we do, and tells of it on standard output.
right_or_saying() { (right || failed_saying "$1" || (failed && grep -qE "UCX.*($1)" "$out")) && all_gone; }
blame() { echo "with the fault: $fault" >>"$err" && false; }

# An MPI start is slow, so a sample there is sparse.
stride() {
  if [[ ${FAULTS:-} == all ]]; then echo 1; elif [[ $configuration == bare ]]; then echo "$1"; else echo "$2"; fi
}

# allocations_fail allocation|exhaustion FIRST STRIDE: goes on until no allocation is left to fail.
allocations_fail() {
  local n
  for ((n = $2; ; n += $3)); do
    sabotage "$1 $n"
    right_or_saying 'cannot get [0-9]+ bytes of memory|Cannot allocate memory' || blame || return
    struck || break
  done
  echo "# the allocations end before number $n"
  ((n > 30))
}

# A launcher has its own words for it, and a shell for process 0 of a bare start.
named_the_dead() {
  if [[ $configuration != bare ]]; then
    grep -qiE 'signal 9|killed' "$out" "$err"
  elif (($1 == 0)); then
    exited 137
  else
    said "process $1 was killed by signal 9"
  fi
}

kills_end_the_job() {
  local n victim
  for ((n = 0; n < 60; n += $1)); do
    victim=$((RANDOM % p))
    sabotage "kill $victim $((1 + RANDOM % 2 ** (6 + RANDOM % 10)))" "$replay" "$scratch/long"
    ! succeeded && ! exited 124 && named_the_dead $victim && all_gone || blame || return
  done
}

# limits_hold KIND REGEX TIGHT... AMPLE: the tightest must matter, and the last must do.
limits_hold() {
  local room
  for room in "${@:3}"; do
    sabotage "$1 $room"
    struck && right_or_saying "$2" || blame || return
  done
  right || blame
}

survives_denial() {
  sabotage "deny $1 $2"
  struck && right
}

# MPI must be told not to use what is denied.
denial_tests() {
  local -x UCX_TLS=sysv,self OMPI_MCA_btl_vader_single_copy_mechanism=none
  local -x MPIR_CVAR_CH4_CMA_ENABLE=0 OMPI_MCA_smsc=^cma
  check "process_vm_readv is denied: $configuration" survives_denial process_vm_readv 1
  check "process 0 is not dumpable: $configuration" survives_denial undumpable 0
  sabotage 'deny process_vm_readv 2' "$replay" "$scratch/direct"
  check "bsp_direct_get then points to bsp_get: $configuration" \
    failed_saying 'bsp_direct_get.*out of reach.*Use bsp_get'
  if [[ $configuration == bare ]]; then
    sabotage 'deny memfd_create 0'
    check 'no shared memory: bare' failed_saying 'cannot share memory.*not permitted.*bsprun'
  else
    check "no shared memory: $configuration" survives_denial memfd_create 0
  fi
}

# The mount is seen only by this job.
in_small_shm() {
  unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=64m tmpfs /dev/shm && exec "$@"' - "$@"
}

"$model" -D -p $p -n 20000 -l 624 "$scratch/long"
"$model" -p $p -n 300 -l 48 "$scratch/direct"
RANDOM=${MODEL_SEED:-1}
for configuration in "${CONFIGURATIONS[@]}"; do
  check "memory runs out: $configuration" allocations_fail exhaustion "$(stride 2 60)" "$(stride 3 60)"
  [[ ${FAULTS:-} == all || $configuration == @(auto|bare) ]] || continue
  check "one allocation fails: $configuration" allocations_fail allocation 1 "$(stride 3 37)"
  check "a kill at a random moment: $configuration" kills_end_the_job "$(stride 3 20)"

  # With no room at all, Open MPI 5 and UCX 1.18 hang inside a send.
  [[ $configuration == bare ]] && least=0 || least=3000
  # shellcheck disable=SC2046 # one word a number
  check "little address space: $configuration" limits_hold space '[Mm]emory' \
    $(seq "$least" $((1500 * $(stride 1 9))) 40000) 400000
  check "few files: $configuration" limits_hold files 'Too many open files' 0 1 2 20

  run "$configuration" $p prlimit --fsize=$((1 << 30)) "$replay" "$calls"
  check "a limit on the size of files: $configuration" right
  denial_tests
done

build memory
for configuration in "${STARTS[@]}"; do
  name="256 MiB pass a /dev/shm of 64 MB: $configuration"
  if in_small_shm true 2>/dev/null; then
    export -f in_small_shm
    starter "$configuration" 2
    TIME_LIMIT=60 capture bash -c 'in_small_shm "$@"' - "${start[@]}" "$program" one_large_put
    check "$name" succeeded
  else
    skip "$name" 'user namespaces are not allowed'
  fi
done
finish
