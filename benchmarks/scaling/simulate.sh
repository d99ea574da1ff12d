#!/usr/bin/env bash
# Times supersteps on a simulated cluster, with SimGrid's SMPI. Start it in the build directory,
# after `make benchmarks/scaling/patterns`.
set -euo pipefail

usage() {
  cat <<END
Usage: simulate.sh table P...                  the library against the best of SimGrid's collectives
       simulate.sh bsp P TRANSPORT PATTERN...  the library
       simulate.sh mpi P ALGORITHM PATTERN...  bare MPI; the pattern 'counts' is MPI_Alltoall
P is a power of two from 16. patterns.c has the patterns. Figures are simulated microseconds.
END
  exit 2
}

# The cluster. Each host has a full-duplex link to a switch that never blocks.
cores=${CORES_A_HOST:-16}
bandwidth=100Gbps
half_latency=0.75us
overhead=2e-7 # seconds of a core's time for each message, sent or received
shared_memory='loopback_bw="10GBps" loopback_lat="0.2us"'

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

program=$PWD/benchmarks/scaling/patterns

# simulate P bsp|mpi PATTERN [OPTION]...
simulate() {
  local p=$1 hosts=$((($1 + cores - 1) / cores)) rank overhead=$overhead resolution=1e-9
  # A million flows of milliseconds can be simulated only with a coarse clock.
  [[ $3 != blocks ]] || resolution=4e-5 overhead=0
  cat >"$scratch/cluster.xml" <<END
<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="host" suffix="" radical="0-$((hosts - 1))" speed="1Gf" core="$cores"
    bw="$bandwidth" lat="$half_latency" sharing_policy="SPLITDUPLEX" $shared_memory/>
</platform>
END
  for ((rank = 0; rank < p; rank++)); do echo "host$((rank / cores))"; done >"$scratch/hosts"
  TMPDIR=$scratch smpirun -np "$p" -platform "$scratch/cluster.xml" -hostfile "$scratch/hosts" \
    --cfg=smpi/shared-malloc-blocksize:$((16 << 20)) \
    --log=root.thresh:error --cfg=contexts/stack-size:256 --cfg=smpi/simulate-computation:no \
    --cfg=network/model:CM02 --cfg=network/crosstraffic:0 --cfg=smpi/wtime:0 --cfg=surf/precision:$resolution \
    --cfg=smpi/{os,ois,or}:"0:$overhead:0" --cfg=smpi/{allgather,allreduce}:rdb \
    "${@:4}" "$program" "$2" "$3"
}

bsp() {
  local pattern
  for pattern in "${@:3}"; do BSP_TRANSPORT=$2 simulate "$1" bsp "$pattern"; done
}

mpi() {
  local pattern collective
  for pattern in "${@:3}"; do
    if [[ $pattern == counts ]]; then collective=alltoall; else collective=alltoallv; fi
    simulate "$1" mpi "$pattern" "--cfg=smpi/$collective:$2"
  done
}

# Every MPI_Alltoallv of SimGrid sends and receives p - 1 messages, empty ones too. The best costs
# just their overhead, but takes too long to simulate beyond 256 processes, so that bound stands in.
small_alltoallv() {
  if (($1 <= 256)); then
    mpi "$1" ompi_basic_linear "${@:2}"
  else
    printf '%s\n' "${@:2}" | awk -v p="$1" -v o="$overhead" '{ print $1, 2 * (p - 1) * o * 1e6 }'
  fi
}

# The other algorithms of SimGrid 3.32 are slower at these patterns, or the same by another name.
table() {
  local p
  printf '%9s %-8s %12s %12s %8s\n' processes pattern baseline library speed-up
  for p; do
    {
      mpi "$p" bruck counts
      ((p > 256)) || mpi "$p" 2dmesh counts
      small_alltoallv "$p" empty stencil words
      mpi "$p" pair blocks
    } >"$scratch/baseline"
    bsp "$p" auto empty stencil words blocks | awk -v p="$p" '
      NR == FNR { if (!($1 in best) || $2 < best[$1]) best[$1] = $2; next }
      { baseline = best["counts"] + best[$1]
        printf "%9d %-8s %12.1f %12.1f %8.2f\n", p, $1, baseline, $2, baseline / $2 }
    ' "$scratch/baseline" -
  done
}

case ${1-}:$# in
table:1 | bsp:[123] | mpi:[123]) usage ;;
table:* | bsp:* | mpi:*) "$@" ;;
*) usage ;;
esac
