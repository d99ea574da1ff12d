#!/usr/bin/env bash
# BSP_CHECK prints each finding once, with the lines on both sides, and the run goes on.
source "$(dirname "$0")/../harness.sh"
build findings debugging
TIME_LIMIT=20

scenarios=(put_against_put within_a_record all_to_all get_against_put get_against_get source_changes
  target_changes far_target_changes far_source_changes source_is_written far_source_is_written
  target_is_written unread cut_short in_a_group)
[[ $HAVE_ELFUTILS == no ]] || scenarios+=(different_syncs)
scenarios+=(unread_at_end)

# found DESCRIPTION FIRST CALL TEXT SECOND: one line has them all, in this order.
found() {
  local pattern
  pattern="^$(place "$2").*warning: $3.*$4.*$(place "$5")"
  if [[ $HAVE_ELFUTILS == no ]]; then
    check "$1: $configuration" grep -qE "$pattern" "$err"
  else
    check "$1: $configuration" test "$(grep -cE "$pattern" "$err")" = 1
  fi
}
went_on_after() { printed 'went on' && (($(wc -l <"$err") == $1)); }

for configuration in "${CONFIGURATIONS[@]}"; do
  BSP_CHECK=1 run "$configuration" 3 "$program" "${scenarios[@]}"
  check "one finding a mistake, and the run goes on: $configuration" went_on_after ${#scenarios[@]}
  found 'two puts' first_put 'bsp_put on process 1' 'bsp_put at' second_put
  check "their bytes: $configuration" \
    said "bytes 8\.\.11 of the area that process 0 registered at .*$(place registration)"
  found 'puts that share a record' merged_put 'bsp_put on process 1' 'bsp_put at' wide_put
  found 'a mistake of all' common_put bsp_put 'bsp_put at' common_put
  found 'a put and a get' winning_put 'bsp_put on process 0' 'bsp_get at' lost_get
  check "two gets: $configuration" said "$(place first_get)" "$(place second_get)"
  found 'an hp source changes' changed_source bsp_hpput 'source changed' common_sync
  found 'an hp target changes' changed_target bsp_hpget 'target changed' common_sync
  found 'a far target changes' changed_far_target bsp_hpput 'target.*process 2.*changed' common_sync
  found 'a far source changes' changed_far_source bsp_hpget 'source.*process 2.*changed' common_sync
  found 'an hp source is written' written_source bsp_hpput 'source.*written by' source_writer
  found 'a far source is written' written_far_source bsp_hpget 'source.*written' far_source_writer
  found 'an hp target is written' written_target bsp_hpput 'target.*written by' target_writer
  [[ $HAVE_ELFUTILS == no ]] ||
    found 'different syncs' sync_of_others bsp_sync 'another line' sync_of_0
  found 'an unread message' common_sync 'bsp_sync on process 1' '1 message that process 2' unread_send
  found 'an unread message at the end' last_end bsp_end 'sent at' last_send
  found 'a message cut short' short_move 'bsp_move on process 1' '4 of the 12 bytes' long_send
  found 'a finding in a group' group_put 'bsp_put on process 0 of group 1' 'bsp_put at' group_put

  BSP_CHECK=1 run "$configuration" 3 "$program" all_right copied_sync
  check "nothing is found in a right program: $configuration" went_on_after 0
done

run bare 3 "$program" "${scenarios[@]}"
check 'nothing is said without BSP_CHECK' went_on_after 0

compile bspcc -O2 -g0 "$source_file" -o "$program"
BSP_CHECK=1 run bare 3 "$program" copied_sync
check 'without lines, two copies of one bsp_sync are no finding' went_on_after 0
finish
