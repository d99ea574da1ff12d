#!/usr/bin/env bash
# Each kind of misuse ends the job with a message that names the line, the call and the values.
source "$(dirname "$0")/harness.sh"
build misuse
TIME_LIMIT=20

stopped() { failed_saying "$@" && ! grep -q unnoticed "$out"; }

# mistake NAME REGEX...: in each of `configurations`, the scenario stops with such a message.
mistake() {
  local configuration
  for configuration in "${configurations[@]}"; do
    run "$configuration" 3 "$program" "$1"
    check "$1: $configuration" stopped "${@:2}"
  done
}
# by_line NAME CALL REGEX...: and the message starts with the scenario's line and the call.
by_line() { mistake "$1" "$(place "$1") ?$2" "${@:3}"; }
by_process_1() { by_line "$1" "$2 on process 1, superstep [1-3]:" "${@:3}"; }

# These are found at the call, before a transport has any part.
configurations=("${STARTS[@]}")

for call in put get send sync end qsize; do by_line "${call}_outside" "bsp_$call" bsp_begin; done
by_line push_outside bsp_push_reg bsp_begin
by_line put_after_end bsp_put section
by_process_1 nested_begin bsp_begin group
by_line begin_zero bsp_begin ' 0'
by_line begin_negative bsp_begin ' -2'

by_process_1 put_to_p bsp_put ' 3'
by_process_1 get_from_negative bsp_get ' -1'
by_process_1 send_to_p bsp_send ' 3'
by_process_1 negative_size bsp_put 'negative \(-4'
by_process_1 negative_offset bsp_get 'negative \(-8'
by_process_1 wrapping_offset bsp_put 'negative \(-4'
by_process_1 negative_payload bsp_send 'negative \(-4'
by_process_1 absurd_payload bsp_send 1152921504606846976
by_process_1 negative_area bsp_push_reg 'negative \(-4'
by_process_1 negative_tag_size bsp_set_tagsize 'negative \(-4'

by_process_1 unregistered bsp_put 'not registered'
by_process_1 just_pushed bsp_put 'this superstep' bsp_sync
by_process_1 popped bsp_get popped
by_process_1 inside_area bsp_put inside ' 20 ' "$(place registration)"

by_process_1 put_beyond bsp_put 'bytes 400\.\.407 lie outside the 400 bytes that process 0' \
  "$(place registration)" 'Offsets and sizes count bytes'
by_process_1 get_beyond bsp_get '397\.\.400' 'process 2'
by_process_1 hpput_beyond bsp_hpput '4\.\.403'
by_process_1 hpget_beyond bsp_hpget '4\.\.403'
by_process_1 direct_get_beyond bsp_direct_get '4\.\.403'
by_process_1 run_of_puts_beyond bsp_put '400\.\.403'
by_process_1 beyond_smaller_area bsp_put '40\.\.43' 'the 40 bytes that process 0'

by_process_1 null_with_size bsp_push_reg NULL ' 8'
by_process_1 null_source bsp_put NULL
by_process_1 null_destination bsp_get NULL
by_process_1 null_payload bsp_send NULL payload
by_process_1 null_tag bsp_send NULL tag
by_process_1 null_tag_result bsp_get_tag NULL
by_process_1 null_move bsp_move NULL
by_process_1 null_hpmove bsp_hpmove NULL
by_process_1 null_count bsp_qsize NULL
by_process_1 null_tag_size bsp_set_tagsize NULL

by_process_1 move_from_empty_queue bsp_move empty
by_process_1 absurd_tag_size bsp_set_tagsize 2147483648 limit
by_process_1 twin_calls bsp_put
by_process_1 twin_functions bsp_put

said_once() { stopped bsp_put && (($(grep -c 'lie outside' "$err") == 1)); }
for start in "${STARTS[@]}"; do
  run "$start" 3 "$program" made_by_all
  check "a mistake of all is printed once: $start" said_once
done

# These depend on what the processes tell each other, or on where tables live.
configurations=("${CONFIGURATIONS[@]}")

by_line pop_unregistered bsp_pop_reg 'not registered'
by_process_1 extra_push bsp_push_reg 'process 0 made 0' 'process 1 made 1'
by_process_1 extra_pop bsp_pop_reg 'process 0 made 0' 'process 1 made 1'
by_process_1 different_pops bsp_pop_reg 'process 1 pops' 'process 0 pops' "$(place registration)"
by_process_1 different_tag_sizes bsp_set_tagsize '20 on process 0' '12 on process 1'
by_process_1 lone_tag_size bsp_set_tagsize ' 0 on process 0' '12 on process 1'
by_process_1 early_end bsp_end 'process 0 is in bsp_sync'
for scenario in early_exit early_return; do
  mistake $scenario 'process 0 is in bsp_sync' 'process 1 is in exit'
done
mistake early_exit_of_0 'process 0 is in exit' 'process 1 is in bsp_sync'
if ((${#SANITIZER_FLAGS[@]})); then
  skip out_of_memory 'sanitizers cannot run with a limit on address space'
else
  by_process_1 out_of_memory bsp_send memory '[0-9]{11} bytes'
fi

if [[ ${CONFIGURATIONS[*]} == *mixed* ]]; then
  configurations=(mixed)
  by_process_1 direct_get_afar bsp_direct_get bsp_get
fi

if (($(awk '/^MemAvailable/ { print $2 }' /proc/meminfo) > 6 << 20)); then
  configurations=(bare)
  by_process_1 bytes_beyond_int bsp_qsize 2147483648 'fit in an int'
else
  skip bytes_beyond_int 'needs 6 GiB of free memory'
fi

compile bspcc -O2 -g0 "$source_file" -o "$program"
run bare 3 "$program" twin_functions
check 'without debug information, the function and the address are named' \
  stopped "$([[ $HAVE_ELFUTILS == no ]] || echo second_twin)" '0x[0-9a-f]+' bsp_put
finish
