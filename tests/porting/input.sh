#!/usr/bin/env bash
# Process 0 gets standard input wherever it reads, and its prompt shows once, before the read.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
here=$srcdir/tests/porting
program=$scratch/program
TIME_LIMIT=20

"$MPICC" -o "$scratch/typist" "$here/typist.c"
compile bspcc -o "$program" "$here/input.c"
{ yes 1 | head -n 2000000 && echo 0; } >"$scratch/large"
printf '6\n0\n' >"$scratch/small"

# Open MPI gives the ranks terminals, which may end lines with a carriage return.
answered() {
  sed -i 's/\r//' "$out"
  printed_in_any_order $'numbers? thanks\n'"sum $1"$'\n'"sum $1"
}

if [[ $HAVE_ELFUTILS != yes ]]; then
  skip 'input kept in globals beside a pointer' 'built without elfutils'
  finish && exit
fi

for where in before after inside; do
  for device in terminal pipe; do
    capture "$scratch/typist" $device 'numbers? ' $'1\n2\n0\n' bsprun -n 2 "$program" $where
    check "a $device, $where" answered 3
  done
  run auto 2 "$program" $where <"$scratch/large"
  check "a file of 4 MB, $where" answered 2000000
done
capture "$scratch/typist" terminal 'numbers? ' $'1\n2\n0\n' env BSP_NPROCS=2 "$program" before
check 'a terminal, bare' answered 3
OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
  capture "$MPIEXEC" -n 2 "$program" before <"$scratch/small"
check "MPI's own launcher" answered 6

run auto 2 "$program" raw <<<A
check 'read(2) before bsp_init' printed $'sum 65\nsum 65'
run auto 3 "$program" quit <"$scratch/small"
check "leaving before bsp_init gives process 0's status" exited 3
run auto 2 "$program" fail
check 'a rank that leaves before bsp_init still takes part' printed $'sum 6\nsum 6'
run auto 2 "$program" no-init <"$scratch/small"
check 'input that cannot be read again above bsp_begin is explained' \
  failed_saying 'standard input' bsp_init

compile bspcc -O2 -o "$program" "$here/without_init.c"
read_by_all() {
  sed -i 's/\r//' "$out"
  printed_in_any_order $'P? thanks\n'"$1, then 9"$'\n'"$1, then 0"
}
for device in terminal pipe; do
  capture "$scratch/typist" $device 'P? ' $'2\n4\n5\n0\n9\n' bsprun -n 3 "$program"
  check "a $device, above bsp_begin without bsp_init" read_by_all '2 numbers, sum 9'
done
run auto 2 "$program" < <(echo 2 && cat "$scratch/large" && echo 9)
check '... and 4 MB' read_by_all '2000000 numbers, sum 2000000'
run auto 2 "$program" <<<0
check '... and leaving there' exited 3

compile bspcxx -o "$program" "$here/input.cpp"
run auto 2 "$program" <"$scratch/small"
check 'C++ streams' printed_in_any_order $'numbers?\ncount 2\ncount 2'
finish
