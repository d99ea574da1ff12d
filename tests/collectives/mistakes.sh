#!/usr/bin/env bash
# A wrong collective, split or join ends the job with a message that names the lines and the values.
source "$(dirname "$0")/../harness.sh"
build mistakes collectives
TIME_LIMIT=20

# mistake NAME REGEX...: in each of `configurations`, the message has the scenario's line and these.
mistake() {
  local configuration
  for configuration in "${configurations[@]}"; do
    run "$configuration" 3 "$program" "$1"
    check "$1: $configuration" failed_saying "$(place "$1")" "${@:2}"
  done
}

# Found at the call.
configurations=(bare)
mistake unknown_type 'bspx_allreduce.*type 0 is unknown.*BSPX_DOUBLE'
mistake swapped 'type 101 is unknown.*and then the operator'
mistake unknown_operator 'bspx_exscan.*operator 7 is unknown.*BSPX_SUM'
mistake bits_of_double 'BSPX_BIT_OR does not apply to BSPX_DOUBLE'
mistake bad_root 'bsp_bcast.*root 3 is out of range'
mistake negative_size 'bsp_gather.*negative \(-8'
mistake absurd_count '1099511627776 elements of 1099511627776 bytes'
mistake null_source 'bspx_scatter on process 1.*source is NULL'
mistake null_destination 'bspx_gatherv on process 1.*destination is NULL'
mistake null_operator 'bsp_scan.*operator is NULL'
mistake negative_part 'size of a part is negative \(-8'
mistake into_queue 'destination is a message from bsp_hpmove'
mistake syncing_operator 'bspx_allreduce_with.*operator has ended a superstep'
mistake join_outside 'bspx_join.*in no group'
mistake outer_area 'bsp_put on process 1 of group 6 \(process 2 of the section\)' 'outside this group'
mistake small_section 'bsp_begin.*2 processes.*all 3'
mistake two_tag_sizes 'bspx_split.*tags of 0 bytes.*tags of 4'
run bare 3 "$program" no section
check 'a collective outside a section' failed_saying "$(place outside) ?bsp_sumI.*outside a section"
run bare 3 "$program" late_message
check 'messages that a join drops' succeeded_saying "$(place late_message) ?warning.*3 messages"

# Found by comparing.
mistake other_size 'with 8 bytes, but process 2 .* with 16 bytes.*ends in v'
mistake other_count 'with 3 elements, but process 2 .* with 0 elements'
mistake other_type 'with BSPX_INT64, but process 2 .* with BSPX_DOUBLE.*same type'
mistake other_operator 'with BSPX_MIN, but process 2 .* with BSPX_MAX.*same operator'
mistake own_operator 'with BSPX_SUM, but process 2 .* with its own operator'
mistake other_operands 'operands of 8 bytes, but process 2 .* operands of 16 bytes'
mistake other_call "bspx_gather at $(place gather).*bspx_scatter.*same collective calls"
mistake end_instead 'bspx_alltoall.*process 2 is in bsp_end'
mistake lone_split 'bsp_sync.*process 2 is in bspx_split'
mistake lone_join 'bspx_join.*process 1 is in bsp_sync.*leave their group together'

configurations=("${CONFIGURATIONS[@]}")
mistake other_root 'with root 0, but process 2 .* with root 1.*same root'
mistake sync_instead "bspx_gather at $(place gather).*process 2 is in bsp_sync"
configurations=(bare auto alltoall)
mistake exit_in_group 'process 0 is in bsp_sync.*process 1 is in exit'
mistake group_ends 'process 0 is in bsp_sync.*process 1 is in bsp_end'
for configuration in "${configurations[@]}"; do
  run "$configuration" 3 "$program" abort_in_group
  check "an abort ends the other groups too: $configuration" failed_saying 'given up'
done
finish
