#!/usr/bin/env bash
# What BSP_PROFILE records, as bspprof shows it.
source "$(dirname "$0")/common.sh"
TIME_LIMIT=30

if [[ $HAVE_ELFUTILS == no ]]; then
  skip recording 'these tests find their rows by source line'
  finish
  exit
fi
compile bspcc -O2 "$source_file" -o workloads
check 'the workloads compile' succeeded

# profile CONFIGURATION P SCENARIO [ARGUMENT]: captures the CSV of a run that succeeds.
profile() {
  run "$1" "$2" env BSP_PROFILE=run.prof "./${binary-workloads}" "${@:3}"
  succeeded_saying '^$' && capture bspprof --csv run.prof
}
at() { row_has "$(place "$1")" "$2"; }
moved() { at "$1" "f[\"count\"] == 1 && f[\"h_bytes\"] == $2 && f[\"h_calls\"] == $3"; }

counts_are_exact() {
  moved all_to_one 2400 300 && moved shift 262144 1 && moved gets 210 21 && moved messages 72 3 &&
    moved all_sizes $((4 * 65535 + 16 * 4)) 64 && at tally_limit 'f["h_bytes"] == 765' &&
    moved branch 0 0 && at end 'f["call"] ~ "bsp_end"'
}
collectives_show() {
  moved gather 3000 3 && at gather 'f["call"] ~ "bspx_gather"' &&
    at allreduce 'f["count"] == 1 && f["h_bytes"] >= 8' &&
    at broadcast 'f["count"] == 1 && f["h_bytes"] >= 262144'
}
groups_show() {
  at grouped 'f["count"] == 8 && f["depth"] == 1 && f["processes"] == 2 && f["h_bytes"] == 400' &&
    at joined 'f["count"] == 1 && f["depth"] == 0'
}

for configuration in "${CONFIGURATIONS[@]}"; do
  profile "$configuration" 4 traffic
  check "bytes and calls are exact: $configuration" counts_are_exact
  check "collectives show as such: $configuration" collectives_show
  check "groups show as such: $configuration" groups_show
done
run bare 4 env BSP_CHECK=1 BSP_PROFILE=run.prof ./workloads traffic
succeeded && capture bspprof --csv run.prof
check 'bytes and calls are exact beside the checker' counts_are_exact
profile bare 1 traffic
check 'what a process sends itself is no part of h' moved all_to_one 0 0

compile bspcc -O2 "$source_file" "$srcdir"/tests/profile/{unshared_folder,faulty_disk}.c -o apart
for start in "${STARTS[@]}"; do
  binary=apart profile "$start" 4 traffic
  check "processes that cannot open the file hand in their logs, whatever interrupts: $start" \
    counts_are_exact
done
run bare 3 env BSP_PROFILE=run.prof ./apart aborted
capture bspprof run.prof
check 'after an abort they are said to be missing' succeeded_saying 'leave out 2 of the 3'
run bare 2 env BSP_PROFILE=run.prof DISK_IS_FULL=1 ./apart traffic
check 'a full disk is named at the start' failed_saying 'cannot write the profile' 'No space left'
if [[ ${CONFIGURATIONS[*]} == *mixed* ]]; then
  run mixed 2 env BSP_PROFILE=run.prof ./apart labels
  check 'a part that does not reach the server is reported' succeeded_saying 'may be lost: Input'
fi

for start in "${STARTS[@]}"; do
  for ending in aborted killed; do
    run "$start" 3 env BSP_PROFILE=run.prof ./workloads "$ending"
    succeeded || capture bspprof --csv run.prof
    check "a run that is $ending leaves its supersteps: $start" at before_abort 'f["count"] == 5'
    check "and says that it did not end: $start" said 'was aborted' 'has ended [67] supersteps'
  done
  profile "$start" 3 sections
  check "all sections are in one profile: $start" \
    at section 'f["count"] == 2 && f["estimated"] == 0'
done

compile bspcc "$srcdir/tests/profile/communicators.c" -o communicators
binary=communicators profile auto 4
check 'sections side by side have a profile each' \
  row_has communicators.c 'f["count"] == (f["processes"] == 4 ? 1 : f["call"] ~ "sync" ? 6 : 2)'
capture bspprof --csv run.prof.1
check 'the other is named by its first rank' \
  row_has communicators.c 'f["count"] == (f["call"] ~ "sync" ? 10 : 2)'

profile bare 2 planted 10
check 'a sleep counts as computing' at imbalance 'f["count"] == 5 && f["w_s"] >= 0.1'
size=$(stat -c %s run.prof)
profile bare 2 planted 100000
check 'the file does not grow with the run' test "$(stat -c %s run.prof)" = "$size"
check 'a long run keeps its count, and estimates the rest' \
  at flood 'f["count"] == 100000 && f["estimated"] && f["h_bytes"] == 800000'
check 'its long supersteps are all kept' at imbalance 'f["count"] == 5 && !f["estimated"]'

profile bare 2 labels
for field in '"</script><img src=x onerror=alert(1)><!--<script>"' "\"'=1+1,\"\"quoted\"\"\"" \
  '"two?lines ?[31m"' '"Latin-1 ?"' '"a€€€€€€€€€€€€€€€€€€€€"' '"%s%n\"' '"described"'; do
  check "the CSV has the label $field" grep -qF -- ",$field," "$out"
done
check 'a label lasts one superstep' at unlabelled 'f["label"] == "\"\""'
profile bare 2 endless_labels
total=$(awk -F , -v line="$(place endless)" '$1 ~ line { sum += $6 } END { print sum }' "$out")
check 'labels without end lose no superstep' test "$total" = 3000

with() { run bare 2 env "BSP_PROFILE=$1" ./workloads labels; }
made() { succeeded && [[ $(echo ./*.prof) == "$1" ]]; }
rm ./*.prof
for value in '' 0 ' Off'; do
  with "$value"
  check "BSP_PROFILE='$value' records nothing" made './*.prof'
done
with 1
check 'BSP_PROFILE=1 records to run.prof' made ./run.prof
with $' my run.prof\r'
check 'blanks around the name do not matter' made './my run.prof ./run.prof'
with missing/run.prof
check 'a missing folder is named' failed_saying BSP_PROFILE missing/run.prof 'No such file'
echo precious >notes.txt
with notes.txt
check 'another kind of file is not overwritten' failed_saying notes.txt 'not a profile'
check 'and is unharmed' grep -qx precious notes.txt
with .
check 'nor is a folder' failed_saying 'not a profile'
finish
