#!/usr/bin/env bash
# MulticoreBSP's headers, ours and a program's own copies.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
here=$srcdir/tests/porting
program=$scratch/program
faulty_line=$(grep -n 'the faulty put' "$here/dialect.c" | cut -d: -f1)

# dialect PID_TYPE FLAG...
dialect() {
  compile bspcc -O2 -Wall -Werror "${@:2}" -o "$program" "$here/dialect.c"
  check "dialect ${*:2} builds without a word" test ! -s "$err"
  run bare 3 "$program"
  check '... and gets its counts' printed "$1"
  [[ $HAVE_ELFUTILS == yes ]] || return
  run bare 2 "$program" faulty
  check '... and errors name its line' failed_saying "dialect.c:$faulty_line: bsp_put"
}
dialect unsigned -std=c99
dialect int -DMCBSP_COMPATIBILITY_MODE
dialect unsigned -DOWN_HEADER
dialect int -DOWN_HEADER -DMCBSP_COMPATIBILITY_MODE
dialect unsigned -DOWN_HEADER -DVERSION_2

capture "$MPICC" "${SANITIZER_FLAGS[@]}" -DOWN_HEADER -o "$program" "$here/dialect.c" \
  -L"$builddir/.libs" -lbsp
check 'an own header without bspcc is told what to do' said 'bsp_qsize' 'bspcc'

mkdir "$scratch/include"
echo 'int main() { return 0; }' >"$scratch/include/bsp.hpp"
compile bspcxx -isystem "$scratch/include" -o "$program" -x c++ - <<<'#include <bsp.hpp>'
check "a program's unrelated bsp.hpp wins over ours" succeeded

long='a word that is long enough for the heap'
greetings=$(printf '%s\n' {first,second,"$long"}\ {0,1} destroyed)
compile bspcxx -O1 -o "$program" "$here/class.cpp"
run bare 5 "$program"
check 'BSP_program, bare' printed_in_any_order "$greetings"
run auto 2 "$program"
if [[ $HAVE_ELFUTILS == yes ]]; then
  check 'BSP_program, under a launcher' printed_in_any_order "$greetings"
else
  check 'BSP_program, under a launcher' failed_saying 'without a launcher'
fi

compile bspcc -fopenmp -o "$program" "$here/thread_pool.c"
if succeeded; then
  TIME_LIMIT=10 run bare 2 "$program"
  check 'a bare parent that has used OpenMP' printed $'2\n2\n2'
else
  skip 'a bare parent that has used OpenMP' 'the compiler has no OpenMP'
fi
finish
