#!/usr/bin/env bash
# What process 0 sets before bsp_init, or without it, is carried; what depends on the pid is not.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
source_file=$srcdir/tests/porting/prologue.c program=$scratch/program

all_ok() { printed $'ok\nok\nok' && [[ ! -s $err ]]; }
ok_saying() { printed $'ok\nok\nok' && said "$@"; }

# cases LABEL
cases() {
  for init in '' init; do
    run auto 3 "$program" chance ${init:+"$init"}
    check "values of chance are process 0's: $1 $init" all_ok
    run auto 3 "$program" pid ${init:+"$init"} <<<42
    check "input is carried, and values of the pid are kept: $1 $init" all_ok
  done
  run auto 3 "$program" ring <<<42
  check "a 0 that may come from the pid is kept, with a warning: $1" ok_saying 'process 2 keeps'
}

compile bspcc -O2 -s -DNUMBERS_ONLY -o "$program" "$source_file"
cases stripped

compile bspcc -O2 -s -o "$program" "$source_file"
run auto 3 "$program" chance
check 'without types or bsp_init, ranks keep their blocks and are warned' \
  said 'warning.*cannot be carried' 'context->os_pid == os_pid'

if [[ $HAVE_ELFUTILS == yes ]]; then
  compile bspcc -O2 -o "$program" "$source_file"
  cases typed
  for init in '' init; do
    run auto 3 "$program" filled ${init:+"$init"} <<<42
    check "blocks that only process 0 has filled are named: $init" ok_saying "filled 'cleared'"
    # AddressSanitizer fills new blocks itself.
    ((${#SANITIZER_FLAGS[@]})) || check '... from malloc too' said "filled 'filled'"
  done
  run bare 3 "$program" chance
  check 'values of chance, bare' all_ok
fi
finish
