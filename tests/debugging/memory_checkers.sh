#!/usr/bin/env bash
# AddressSanitizer catches transfers that touch freed memory, though only the program is built with
# it. It and valgrind find nothing in a right program.
source "$(dirname "$0")/../harness.sh"
build freed debugging
export HWLOC_PLUGINS_PATH=/nonexistent # They leak when MPI unloads them.
[[ $MPI_KIND == mpich ]] || export ASAN_OPTIONS=detect_leaks=0
clean() { printed ended && ! grep -q Sanitizer "$err"; }

if ((${#SANITIZER_FLAGS[@]})); then
  echo '1..0 # SKIP this library is built with sanitizers'
  exit
fi

compile bspcc -fsanitize=address "$srcdir/tests/debugging/only_mpi.c" -o "$scratch/only_mpi"
succeeded && run auto 2 "$scratch/only_mpi"
mpi_is_clean=true
if failed_saying 'ERROR: AddressSanitizer'; then
  skip 'under a launcher' 'this MPI fails AddressSanitizer by itself'
  mpi_is_clean=false STARTS=(bare) CONFIGURATIONS=(bare)
fi

under_valgrind() {
  type -P valgrind >/dev/null || { skip "valgrind: $1" 'it is not installed' && return; }
  run "$1" "$2" valgrind -q --error-exitcode=9 "$program" right
  check "valgrind finds nothing in a right program: $1" printed ended
}
under_valgrind bare 3
if $mpi_is_clean && [[ $MPI_KIND == mpich ]]; then # Open MPI itself is not clean.
  under_valgrind auto 2
  # Only a system call shows whether we send uninitialised padding.
  UCX_TLS=tcp,self UCX_NET_DEVICES=lo under_valgrind mixed 3
fi

compile bspcc -O2 -fsanitize=address "$source_file" -o "$program"
caught() {
  run "$configuration" 2 "$program" "$1"
  check "$1: $configuration" failed_saying "$(place "$1") ?$2" 'on process 1' 'freed by'
}
for configuration in "${STARTS[@]}"; do
  caught put_into_freed 'bsp_put on process 0'
  caught get_from_freed 'bsp_get on process 0'
  caught get_into_freed 'bsp_get on process 1'
  caught hpput_into_freed 'bsp_hpput on process 0'
  caught hpput_from_freed 'bsp_hpput on process 1'
  run "$configuration" 2 "$program" overflow
  check "the sanitizer's own reports still come: $configuration" failed_saying heap-buffer-overflow
done
for configuration in "${CONFIGURATIONS[@]}"; do
  run "$configuration" 3 "$program" right
  check "the sanitizer finds nothing in a right program: $configuration" clean
done
finish
