#!/usr/bin/env bash
# Under a launcher, every process sees the globals that process 0 has set, or is told why not.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
here=$srcdir/tests/porting
program=$scratch/program
export GREETING=hi

compile bspcc -O2 -s -o "$program" "$here/numbers_only.c"
run auto 2 "$program"
check 'numbers need no types' printed_in_any_order $'0 of 3\n0 of 3\n0 of 1\n0 of 1'
run auto 2 "$program" pointer
check 'pointers without types are refused' \
  failed_saying 'debug information|elfutils' 'without a launcher' 'BSP_GLOBALS=off'
BSP_GLOBALS=off run auto 2 "$program"
check 'BSP_GLOBALS=off carries nothing' printed_in_any_order $'0 of 3\n9 of 1\n0 of 1\n9 of -1'

if [[ $HAVE_ELFUTILS != yes ]]; then
  skip 'globals with types' 'built without elfutils'
  finish && exit
fi

for flags in -O0 '-O2 -no-pie --static-libbsp'; do
  # shellcheck disable=SC2086 # Several words.
  compile bspcc $flags -o "$program" "$here/globals.c"
  run auto 2 "$program" --word
  check "C, $flags" printed $'ok\nok'
  check '... without a warning' test ! -s "$err"
done
run bare 2 "$program" --word
check 'C, bare' printed $'ok\nok'

compile bspcxx -O1 -o "$program" "$here/containers.cpp"
run auto 2 "$program"
check 'C++ containers' printed $'ok\nok\nok\nok'
check '... without a warning' test ! -s "$err"
run auto 2 "$program" "$scratch/log"
check "a changed variable of a library's type is named" said "'stream'" 'keep their own'

mkdir "$scratch/files"
wrote_once() { succeeded && [[ $(cat "$scratch"/files/*) == "$1" ]]; }
compile bspcxx -O2 -o "$program" "$here/streams.cpp"
for start in "${STARTS[@]}"; do
  if [[ ${SANITIZER_FLAGS[*]} == *address* ]]; then
    skip "file streams that are never closed: $start" "AddressSanitizer's heap cannot be searched"
    continue
  fi
  run "$start" 2 "$program" "$scratch/files"
  check "file streams that are never closed lose nothing: $start" \
    wrote_once $'allocated\nallocated\nearly\nglobal\nglobal\nlocal\nlocal'
  check '... nor do clog and wcout' test "$(sort "$out" "$err" | xargs)" = 'early log log wide wide'
  rm "$scratch"/files/*
done

compile bspcc -O2 -o "$program" "$here/many_sections.c"
run auto 2 "$program"
check 'memory is flat over many sections' printed flat

compile bspcc -O2 -o "$program" "$here/from_one.c"
ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 run auto 2 "$program" # No pointer leads into a block.
check 'arrays that count from 1' printed $'ok\nok'

compile bspcc -o "$program" "$here/not_carried.c"
run auto 2 "$program" own
check 'a rank keeps what it set up before bsp_init' printed $'3\n3'
for case in stack:on_the_stack file:opened_late void:handle; do
  run auto 2 "$program" "${case%:*}"
  check "following ${case#*:} names it and both cures" \
    failed_saying "'${case#*:}'" 'process 1' 'bsp_put' 'without a launcher'
done

compile bspcc -g0 -c -o "$scratch/undescribed.o" "$here/numbers_only.c"
echo 'int described;' >"$scratch/described.c"
compile bspcc -o "$program" "$scratch/undescribed.o" "$scratch/described.c"
run auto 2 "$program"
check 'a variable from a file without debug information is named' said "'number'" 'bspcc or -g'

compile bspcc -shared -fPIC -Dmain=library_main -o "$scratch/libown.so" "$here/numbers_only.c"
echo 'int library_main(int, char **); int main(int n, char **v) { return library_main(n, v); }' \
  >"$scratch/main.c"
compile bspcc -o "$program" "$scratch/main.c" "$scratch/libown.so"
run auto 2 "$program" in
check "the program's own shared library" printed_in_any_order $'0 in 3\n0 in 3\n0 in 1\n0 in 1'

compile "$MPICC" -o "$program" "$here/plugin_host.c" -ldl
for start in "${STARTS[@]}"; do
  run "$start" 2 "$program" "$scratch/libown.so"
  check "a library that is closed again: $start" succeeded
done

for flags in -O2 --static-libbsp; do
  compile bspcc "$flags" -o "$program" "$here/own_mpi.c"
  run auto 2 "$program"
  check "ranks of an MPI program keep their own state, $flags" \
    printed_in_any_order $'rank 0\nrank 1'
done
finish
