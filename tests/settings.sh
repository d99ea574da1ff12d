#!/usr/bin/env bash
# BSP_* settings, as people type them.
source "$(dirname "$0")/harness.sh"
build sections
TIME_LIMIT=20

with() { run "$1" 2 env "${@:2}" "$program" without_init; }
worked_saying() { printed $'main: p 2, sum 3\nafter' && said "$@"; }

for start in "${STARTS[@]}"; do
  with "$start" BSP_VERBOSE=1
  check "BSP_VERBOSE shows the settings and hosts: $start" \
    worked_saying 'BSP_TRANSPORT=auto' BSP_CHUNK 'hosts: 1'
  with "$start" BSP_TRANSPORT=pigeon
  check "a bad choice lists the valid ones: $start" \
    failed_saying BSP_TRANSPORT pigeon auto alltoall
done

with auto BSP_VERBOSE=1 $'BSP_TRANSPORT= AllToAll\r' 'BSP_CHUNK=4096 '
check 'case, spaces and line ends do not matter' \
  worked_saying 'BSP_TRANSPORT=alltoall' 'BSP_CHUNK=4096'
with bare BSP_TRANSPORT= BSP_CHUNK= BSP_VERBOSE=
check 'an empty setting is the default' worked_saying '^$'

with bare BSP_TRANSPROT=alltoall bsp_check=1 BSP_ROOT=/opt
check 'a misspelt name gets a warning' worked_saying 'BSP_TRANSPROT.*BSP_TRANSPORT' 'bsp_check.*BSP_CHECK'
with bare BSP_ROOT=/opt BSP_DEVICE=x
check "other software's names get none" worked_saying '^$'

for bad in BSP_CHUNK={0,-1,1.5,12x,99999999999999999999} BSP_NPROCS={-2,two,4294967298} \
  BSP_VERBOSE=perhaps; do
  with bare "$bad"
  check "$bad is refused" failed_saying "${bad%=*}" "${bad#*=}"
done

if [[ ${CONFIGURATIONS[*]} == *mixed* ]]; then
  with mixed BSP_VERBOSE=1
  check 'the mixed configuration does have two hosts' worked_saying 'hosts: 2'
fi

capture taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" "$program" without_init
check 'the default count is the usable cores' printed $'main: p 1, sum 1\nafter'
finish
