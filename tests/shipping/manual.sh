#!/usr/bin/env bash
# Every exported call, tool and setting is in the manual, and the manual's examples work.
source "$(dirname "$0")/../harness.sh"

pages=$builddir/man

# What a program writes to call each exported function, less the symbols that only macros, bspfort
# and MulticoreBSP's own headers name.
public_calls() {
  nm -D --defined-only "$builddir/.libs/libbsp.so" | awk '$2 ~ /[TW]/ { print $3 }' |
    grep -vE '^(bspx_int_|mcbsp_(perf|debug|profile)_)|_typed$|^bspx_(hpmove_int|fortran_getenv)$' |
    sed -E 's/_$//; s/_fortran_comm/_comm/; s/^_ZN5mcbsp11(BSP_program).*/\1/'
}
calls_without_page() {
  local call
  for call in $(public_calls); do [[ -f $pages/man3/$call.3 ]] || echo "$call"; done >"$out"
  [[ ! -s $out ]] && public_calls | grep -qx bsp_sync
}
check 'every exported call has a page' calls_without_page

mapfile -t tools < <(find "$builddir/tools" -name .libs -prune -o -type f -executable -printf '%f\n')
is_documented() {
  [[ -f $pages/man1/$1.1 ]] && capture "$1" --help && succeeded && grep -q "^Usage: .*$1" "$out" &&
    capture "$1" --version && succeeded && [[ $(head -n 1 "$out") == "$1 (Superstep) $VERSION" ]]
}
for tool in "${tools[@]}"; do check "$tool has a page, --help and --version" is_documented "$tool"; done

capture grep -LE '^\.so |^\.SH COST' "$pages"/man?/*
check 'every page gives a cost' test ! -s "$out"
capture grep -LE '^\.so |^\.SH EXAMPLE' "$pages"/man?/*
check 'every page has an example' test ! -s "$out"

if command -v groff >/dev/null; then
  capture groff -man -ww -z -I "$pages" "$pages"/man?/*
  check 'the pages format without a warning' succeeded_saying '^$'
else
  skip groff 'not installed'
fi

lists_the_settings() {
  local name preset count=0
  while read -r name preset; do
    grep -q "^.fB$name.fR (.*; default $preset)$" "$pages/man7/bsp.7" || return
    count=$((count + 1))
  done < <(sed -nE 's/^  (BSP_[A-Z_]*)=.*; default (.*)\)$/\1 \2/p' "$err")
  ((count > 0))
}

export BSP_PARAMS=$srcdir/tests/probe/by-hand.params
# works WRAPPER SOURCE
works() {
  local configuration=bare
  ! grep -q MPI_Init "$2" || configuration=auto
  compile "$1" -Wall -Wextra -Werror "$2" -o "$scratch/example"
  succeeded && run "$configuration" 3 "$scratch/example" && succeeded_saying '^$'
}
for example in "$pages"/examples/*; do
  case $example,$HAVE_FORTRAN in
  *.f90,no) skip "${example##*/}" 'no Fortran' && continue ;;
  *.f90,*) wrapper=bspfort ;;
  *.cpp,*) wrapper=bspcxx ;;
  *) wrapper=bspcc ;;
  esac
  check "the example ${example##*/} runs" works "$wrapper" "$example"
done

compile bspcc "$pages/examples/bsp_sync.c" -o "$scratch/example"
BSP_VERBOSE=1 run bare 1 "$scratch/example"
check 'bsp(7) lists each setting with its default' lists_the_settings
finish
