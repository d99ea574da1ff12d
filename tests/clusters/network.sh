#!/usr/bin/env bash
# Jobs on four hosts that talk by TCP. To look for rare hangs: NETWORK_RUNS=100 network.sh
namespaces=$(dirname "$0")/namespaces.sh
if [[ ${1-} != --inside ]]; then
  "$namespaces" true 2>/dev/null && exec "$namespaces" "$BASH" "$0" --inside
  echo '1..0 # SKIP needs root, iproute2 and network namespaces'
  exit
fi
source "$(dirname "$0")/../harness.sh"
build traffic
TIME_LIMIT=30
transports=(auto alltoall sparse twolevel)

# on_hosts TRANSPORT [ARGUMENT]: six processes.
on_hosts() {
  local hosts=10.0.0.1:2,10.0.0.2:1,10.0.0.3:2,10.0.0.4:1
  BSP_VERBOSE=1 BSP_TRANSPORT=$1 capture bsprun -n 6 --mpirun,-host --mpirun,$hosts "$program" "${@:2}"
}

right() { printed '112 supersteps are right on 6 processes' && said 'hosts: 4 '; }

nothing_is_left() {
  local try host
  for ((try = 0; try < 100; try++)); do
    [[ -z $(for host in 10.0.0.{1..4}; do ip netns pids "$host"; done) ]] && return
    sleep 0.05
  done
  false
}
# Open MPI passes on the status of SIGKILL, which `failed` would take for the time limit's.
ended() { ! succeeded && ((SECONDS < TIME_LIMIT)) && said 'hosts: 4 ' && nothing_is_left; }

for ((run = 0; run < ${NETWORK_RUNS:-${#transports[@]}}; run++)); do
  transport=${transports[run % ${#transports[@]}]}
  on_hosts "$transport"
  check "the data is right, and the job ends: $transport" right
done
for transport in auto alltoall; do
  SECONDS=0
  on_hosts "$transport" killed
  check "a killed remote process ends the job: $transport" ended
done
if [[ $MPI_KIND == openmpi ]]; then
  # Unlike a variable or an option, a file of settings does not tell bsprun that there are other hosts.
  printf '10.0.0.%s\n' {1..4} >"$scratch/hosts"
  mkdir "$scratch"/.{openmpi,prte}
  echo "orte_default_hostfile = $scratch/hosts" >"$scratch/.openmpi/mca-params.conf"
  echo "prte_default_hostfile = $scratch/hosts" >"$scratch/.prte/mca-params.conf"
  # Real hosts would not see bsprun in /proc, as these do.
  cat >"$scratch/rank" <<'END'
for file in /proc/$1/fd/*; do [ ! /proc/self/fd/1 -ef "$file" ] || exit 1; done
uname -n
END
  # shellcheck disable=SC2016 # That shell's pid becomes bsprun's.
  HOME=$scratch capture sh -c 'exec bsprun -n 4 sh "$0" $$' "$scratch/rank"
  check "ranks on the hosts of a site's own host file leave bsprun's descriptors alone" \
    test "$status,$(grep -cx 'host[1-4]' "$out")" = 0,4
fi
finish
