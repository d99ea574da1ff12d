#!/usr/bin/env bash
# How sections begin and end, and who runs what.
source "$(dirname "$0")/harness.sh"
build sections
TIME_LIMIT=20

# plays SCENARIO LINE...: on three processes, it prints exactly these lines, and no warning.
plays() {
  run "$configuration" 3 "$program" "$1"
  check "$1: $configuration" printed_quietly "$(printf '%s\n' "${@:2}")"
}
printed_quietly() { printed "$1" && [[ ! -s $err ]]; }
warned_once() { printed "$1" && said "${@:2}" && (($(wc -l <"$err") == 1)); }
printed_saying() { printed "$1" && said "${@:2}"; }

all='p 3, sum 6'
with_init=('before: pid 0 of 3' "first: $all" 'after: pid 0 of 3')

for configuration in "${CONFIGURATIONS[@]}"; do
  plays without_init "main: $all" after
  plays with_init "${with_init[@]}"
  plays count_of_process_0 'main: p 2, sum 3'
  plays several_sections 'first: p 2, sum 3' "first: $all" 'first: p 1, sum 1' "first: $all" \
    "second: $all"
  plays return_without_end "main: $all"
  plays exit_without_end "main: $all"
  plays pending_registrations

  run "$configuration" 3 "$program" pending_put
  check "a put before bsp_end is dropped with a warning: $configuration" \
    printed_saying 'cell 0' "$(place pending_put)" bsp_put
  run "$configuration" 3 "$program" pending_bad_pop
  check "a bad pop before bsp_end is a warning: $configuration" \
    succeeded_saying "$(place pending_bad_pop)" 'not registered'
done

for configuration in "${STARTS[@]}"; do
  plays no_section 'nothing to do'
  plays clock_from_begin
  plays direct_get_from_ended xx

  run "$configuration" 3 "$program" entry_at_the_top
  check "all enter the SPMD function at its top: $configuration" \
    printed_in_any_order $'top\ntop\ntop\n'"first: $all"
  run "$configuration" 3 "$program" status_after_section
  check "the status of process 0 is the job's: $configuration" exited 7
  run "$configuration" 3 "$program" status_without_section
  check "also without a section: $configuration" exited 5
done

compile bspcc -O2 -w -o "$scratch/void_main" -x c - <<<'#include <bsp.h>
void main(void) { bsp_begin(2); bsp_end(); }'
for configuration in "${STARTS[@]}"; do
  run "$configuration" 2 "$scratch/void_main"
  check "a void main that ends with bsp_end succeeds: $configuration" succeeded
done

configuration=bare
((${#SANITIZER_FLAGS[@]})) || plays direct_get_from_returned
plays more_than_available 'first: p 5, sum 15'
plays second_section_without_init "first: $all" "second: $all"

configuration=auto
plays own_mpi "own: $all" "own: $all" '3 ranks go on'
plays own_mpi_with_init "${with_init[@]}"
run auto 3 "$program" more_than_available
check 'too few ranks are all used, with a notice' warned_once "first: $all" 5 3
run auto 3 "$program" second_section_without_init
check 'a section that the other ranks cannot enter is an error' failed_saying bsp_begin bsp_init
finish
