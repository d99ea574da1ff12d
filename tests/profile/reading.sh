#!/usr/bin/env bash
# What bspprof makes of sound profiles, and of others.
source "$(dirname "$0")/common.sh"

# The sample is of `workloads planted`, as version 1 of the format has it.
capture bspprof sample.prof
check 'the planted imbalance is named' \
  shown 'workloads.c:24 loses [^,]*, mostly to imbalance. Process 1 is the slowest'
check 'the planted flood is named' shown 'workloads.c:28 loses [^,]*, mostly to latency. 500000 '
check 'the planted volume is named' shown 'workloads.c:32 loses [^,]*, mostly to volume'
check 'and so is the greatest loss' shown 'Most of the run is lost, above all to latency'
check 'a missing prediction has its cure' shown 'no prediction' 'bspprobe --save'
check 'a sound file draws no warning' said '^$'

near() { echo "f[\"$1\"] > ($2) * (1 - $3) && f[\"$1\"] < ($2) * (1 + $3)"; }
flood_is_predicted() {
  row_has workloads.c:28 "$(near predicted_s "f[\"w_s\"] + 500000 * ($1)" 1e-6)"
}
capture bspprof --csv -g 2ns -l '30 US' sample.prof
check '-g and -l give w + h g + l' flood_is_predicted '2e-9 + 30e-6'
printf '%s\n' 'superstep-parameters 1' 'r = 1e9' 'l = 5e-6' 'g = 1e-6' end >other.params
capture bspprof --csv --params other.params sample.prof
check '--params gives another machine' flood_is_predicted 6e-6
BSP_PARAMS=other.params capture bspprof --csv sample.prof -l 0
check 'saved parameters are found, and -l replaces one' flood_is_predicted 1e-6
printf '%s\n' 'superstep-parameters 1' 'r = 1e9' 'l = 4e-8' 'g = 1e-9' \
  'put.'{words,blocks}' = 0:4e-8 1:2e-7 100000:1e-4' end >steep.params
BSP_PARAMS=steep.params capture bspprof --csv sample.prof
check 'a costly first word is latency' row_has workloads.c:28 'f["mostly_to"] == "latency"'

without_prediction() { bspprof --csv "$@" sample.prof | cut -d , -f 15 --complement; }
explains_alike() {
  [[ $(without_prediction "$@") == *latency* && $(without_prediction "$@") == "$(without_prediction)" ]]
}
for saved in absent.params steep.params; do
  for other in '-g 1us -l 1ps' '-g 0 -l 1s' '--params other.params'; do
    # shellcheck disable=SC2086 # It holds several words.
    BSP_PARAMS=$saved check "$other changes only the prediction: $saved" explains_alike $other
  done
done
printf '%s\n' 'superstep-parameters 2' 'r = 1e9' 'l = 0' 'g = 0' 'put.calling = 1:1e-9 2:1e-9' end \
  >calling.params
BSP_PARAMS=calling.params capture bspprof --csv -g 2ns -l 30us sample.prof
check 'the time inside a call is not predicted twice' flood_is_predicted '2e-9 + 30e-6 - 1e-9'
check 'and is lost to volume' row_has workloads.c:28 \
  "$(near volume_s "$(bspprof --csv sample.prof | awk -F , '/c:28/ { print $13 }') + 500000e-9" 1e-3)"

"$builddir/tests/profile/simulate" thinned.prof 8 200000 8192 >truth
capture bspprof --csv thinned.prof
check 'the simulation has its four lines' test "$(wc -l <truth)" = 4
while read -r line count w h time; do
  check "a sample on drifting clocks gives the true figures of $line" row_has "$line" \
    "f[\"count\"] == $count && $(near w_s "$w" 0.03) && $(near h_bytes "$h" 0.03) &&
     $(near measured_s "$time" 0.03)"
done <truth
check 'an imbalance that rotates is found' \
  row_has rotating 'f["mostly_to"] == "imbalance" && f["slowest_pid"] == ""'
check 'one long superstep among many is found' row_has rare 'f["slowest_pid"] == 7'

# refused DESCRIPTION REGEX ARGUMENT...
refused() {
  capture bspprof "${@:3}"
  check "$1" failed_saying "$2"
}
# damaged OFFSET: a copy of the sample with another byte there.
damaged() {
  cp sample.prof damaged.prof
  printf '\x7e' | dd of=damaged.prof bs=1 seek="$1" conv=notrunc status=none
}
: >empty.prof
refused 'an empty file' 'empty.prof: the file is empty' empty.prof
refused 'a missing file' 'none.prof: No such file' none.prof
refused 'a folder' 'Is a directory' .
refused 'another kind of file' 'not a profile' other.params
refused 'a file cut in its head' 'cut short after 100 bytes' <(head -c 100 sample.prof)
damaged 8
refused 'a newer file' 'version 126, and is newer' damaged.prof
damaged 12
refused 'a corrupt head' 'corrupt: its head' damaged.prof
damaged $((65536 + 64 + 512 * 264 + 1024 * 16 + 20))
refused 'a corrupt superstep' 'corrupt: the log of process 0' damaged.prof
refused 'a time with no unit' '-l 30 is not valid' -g 1ns -l 30 sample.prof
refused 'half of the parameters' 'both -g and -l' -g 1ns sample.prof
refused 'bad parameters' 'truth:1: .*not a parameter file' --params truth sample.prof
refused 'a file name after --csv' '>FILE' --csv out.csv sample.prof
refused 'a page over the profile' 'another name' --html sample.prof sample.prof

capture bspprof --csv <(head -c 250000 sample.prof)
check 'a cut file is said to be' said 'cut short after 250000 bytes' '1 of the 2 processes'
check 'and shows what it holds' row_has workloads.c:28 'f["count"] == 500000'
capture bspprof <(head -c 1000 sample.prof)
check 'even if that is nothing' shown 'no finished superstep'

capture "$builddir/tests/profile/fuzz" sample.prof 400
check 'damaged files crash nothing, and many get past the reader' shown '^[123][0-9][0-9] $'
finish
