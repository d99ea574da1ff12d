#!/usr/bin/env bash
# Any placement of processes on hosts works. MPICH's launcher forks all the "hosts" here.
source "$(dirname "$0")/../model/common.sh"
if [[ $MPI_KIND != mpich ]]; then
  echo '1..0 # SKIP only MPICH can be told of hosts that do not exist'
  exit
fi
build traffic

right_saying() { printed "112 supersteps are right on $p processes" && said "$@"; }

# try DESCRIPTION TRANSPORT STAGES P SLOTS...: the launcher fills each host's slots in turn, and
# then starts again at the first host.
try() {
  local p=$4 hosts=0 slots start
  for slots in "${@:5}"; do echo "127.0.0.$((++hosts)):$slots"; done >"$scratch/hosts"
  start=(env "BSP_TRANSPORT=$2" bsprun -n "$p" "--mpirun,"{-launcher,fork,-f,"$scratch/hosts"})
  BSP_VERBOSE=1 capture "${start[@]}" "$program"
  check "$1: $2" right_saying "hosts: $hosts " "stages: $3 "
  capture "$model" -p "$p" -n 200 -s "$checks" -l 3000 -D "$calls" "${start[@]}" "$replay" "$calls"
  check "$1: $2, against the model" agreed 200 "$p"
}

try 'blocks, with links split in two' twolevel 1 8 4 4
try 'a large host between two of one process' auto '[12]' 7 1 5 1
try 'round robin over unequal hosts' twolevel 2 14 1 2 1 1 1 1 1 1 1 1
try 'more partners than a window holds' sparse 2 11 6 5
finish
