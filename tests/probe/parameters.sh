#!/usr/bin/env bash
# Saved parameters in a program: bsp_s, bsp_l, bsp_g and bsp_nhalf.
source "$(dirname "$0")/../harness.sh"
build oxford probe
TIME_LIMIT=20
by_hand=$srcdir/tests/probe/by-hand.params
expected='s 2000000000 l 10000 g 4 n 18'
export HOME=$scratch/home
unset XDG_CONFIG_HOME
host=$(uname -n)
name=${host//[^A-Za-z0-9._-]/_}-p2-hosts1

on_both() { printed "$1"$'\n'"$1"; }

for start in "${STARTS[@]}"; do
  run "$start" 2 "$program"
  check "with none saved, the message gives the line and the cure: $start" \
    failed_saying "$(place first_use)" bsp_s "$HOME/.config/superstep/$name-auto.params" \
    'bsprun -n 2 bspprobe --save'
  BSP_PARAMS=$by_hand run "$start" 2 "$program"
  check "BSP_PARAMS names a file: $start" on_both "$expected"
done

mkdir -p "$HOME/.config/superstep"
cp "$by_hand" "$HOME/.config/superstep/$name-auto.params"
run auto 2 "$program"
check 'the file for this machine is found' on_both "$expected"
BSP_TRANSPORT=alltoall run bare 2 "$program"
check 'a bare start counts as auto' on_both "$expected"
run bare 3 "$program"
check 'it does not serve another p' failed_saying p3-hosts1
run alltoall 2 "$program"
check 'nor another transport' failed_saying "$name-alltoall" 'bspprobe --transports alltoall --save'
XDG_CONFIG_HOME=$scratch run bare 2 "$program"
check 'XDG_CONFIG_HOME moves the folder' failed_saying "$scratch/superstep/$name"
XDG_CONFIG_HOME=relative run bare 2 "$program"
check 'unless it is a relative path' on_both "$expected"
HOME=/nonexistent BSP_PARAMS=$scratch/home/.config/superstep run bare 2 "$program"
check 'BSP_PARAMS names a folder' on_both "$expected"
if [[ ${CONFIGURATIONS[*]} == *mixed* ]]; then
  run mixed 2 "$program" machine
  check 'bspx_get_machine counts hosts' on_both "$host 2 2 auto"
fi

sed 's/^g = .*/g = fast/' "$by_hand" >"$scratch/bad"
BSP_PARAMS=$scratch/bad run bare 2 "$program"
check 'a corrupt file ends the job' failed_saying "bad:5: g is 'fast'"
head -n 5 "$by_hand" >"$scratch/cut"
BSP_PARAMS=$scratch/cut run bare 2 "$program"
check 'so does a cut one, which may lack n_half' failed_saying 'cut short'
run bare 2 "$program" outside
check 'the calls need a section' failed_saying bsp_l bsp_begin

if localedef -i de_DE -f ISO-8859-1 "$scratch/de_DE" 2>/dev/null; then
  sed 's/2e9/2.0e9/' "$by_hand" >"$scratch/point"
  BSP_PARAMS=$scratch/point run bare 2 env "LOCPATH=$scratch" LC_ALL=de_DE "$program"
  check 'the locale of the program does not matter' on_both "$expected"
else
  skip 'a locale with a decimal comma' 'the package locales is not installed'
fi
finish
