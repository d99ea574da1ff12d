#!/usr/bin/env bash
# Fortran programs, built by bspfort at -O2.
source "$(dirname "$0")/../harness.sh"
if [[ $HAVE_FORTRAN == no ]]; then
  echo '1..0 # SKIP there is no Fortran compiler'
  exit
fi
TIME_LIMIT=20
sources=$srcdir/tests/collectives
cd "$scratch" || exit

line() {
  [[ $HAVE_ELFUTILS == no ]] ||
    echo "free.f90:$(grep -n "! at $1\$" "$sources/free.f90" | cut -d : -f 1)[^0-9]"
}
wrote() { succeeded && [[ $(cat "${@:2}") == "$1" ]]; }
# Open MPI adds a notice of its own.
aborted() { failed && grep -qx '100%s wrong' "$err" && grep -qx 'last words' "$out"; }

compile bspfort -O2 "$sources/fixed.f" -o fixed
check 'fixed form compiles' succeeded
compile bspfort -O2 --static-libbsp "$sources/fixed.f" -o fixed-static
check 'a program with its own bspmaxi links statically' succeeded
compile bspfort -O2 -std=f2018 -Wall -Werror -Wno-unused-parameter -fno-allow-argument-mismatch \
  -c "$sources/free.f90"
check 'free form and the module compile as standard Fortran' succeeded
compile bspfort free.o -o free
compile bspfort --static-libbsp free.o -o free-static
compile bspfort -static-libgfortran free.o -o free-static-libgfortran

for configuration in "${STARTS[@]}"; do
  for program in fixed fixed-static; do
    run "$configuration" 3 "./$program" <<<3
    check "$program: the calls of fbsp.h: $configuration" printed $'before\nafter'
  done
  run "$configuration" 3 ./free calls
  check "the calls of the module: $configuration" printed ''

  for ending in stop files; do
    rm -f ./*.txt fort.*
    run "$configuration" 3 ./free "$ending"
    check "files are complete after $ending: $configuration" \
      wrote "$(printf '%s\n' 'new '{0,1,2} 'numbered '{0,1,2})" [abc].txt fort.*
  done
  check "what was written before the section is there once: $configuration" wrote once before.txt

  run "$configuration" 3 ./free abort
  check "bspabort prints its text as it is: $configuration" aborted
  run "$configuration" 3 ./free unregistered
  check "an error names the Fortran line: $configuration" \
    failed_saying "$(line put) ?bsp_put on process 1"
  run "$configuration" 3 ./free in_statement
  check "and one inside an output statement ends the job: $configuration" \
    failed_saying "process 1 is in bspsumi at $(line sum)"
done

if [[ $HAVE_ELFUTILS == yes ]]; then
  compile bspfort -O2 "$sources/carried.f90" -o carried
  run auto 2 ./carried
  check 'module variables and allocatable arrays reach the other ranks' \
    printed "$(printf 'carried 2 200 -4 7 21\n%.0s' 1 2)"
fi

turns=$(printf '%s\n' {0..5} 'sum 3'{,,})
for program in free free-static free-static-libgfortran; do
  run bare 3 "./$program" turns
  check "$program: output to a file is in superstep order" printed "$turns"
  rm -f ./*.txt
  run bare 3 "./$program" files
  check "$program: files are complete" wrote "$(printf '%s\n' 'new '{0,1,2} once)" [abc].txt before.txt
done
run auto 3 ./free turns
check 'output under a launcher is complete' printed_in_any_order "$turns"
finish
