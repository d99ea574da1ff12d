#!/usr/bin/env bash
# bspprobe as a user runs it. Nothing here depends on how fast the machine is.
source "$(dirname "$0")/../harness.sh"
source "$srcdir/tests/browser.sh"
if [[ $HAVE_JANSSON == no ]]; then
  echo '1..0 # SKIP bspprobe needs Jansson'
  exit
fi
build oxford probe
cd "$scratch" || exit
export HOME=$scratch/home
unset XDG_CONFIG_HOME
brief=(--seconds 0.2 --max-size 64K)

shows() {
  local pattern
  for pattern; do grep -qE -- "$pattern" "$out" || return; done
}
succeeded_showing() { succeeded && shows "$@"; }
# A header and ROWS rows, whose figures are all numbers and none negative.
is_csv() {
  succeeded && awk -F , -v least="$1" '
    NF != 21 { bad = 1 }
    NR > 1 { for (i = 9; i <= 20; i++) if ($i !~ /^[0-9][0-9.e+-]*$/) bad = 1 }
    NR > 1 && ($9 <= 0 || $11 <= 0 || $19 > 1) { bad = 1 }
    END { exit bad || NR <= least }' "$out"
}
# How many rows there is time for depends on the machine, but it must own up to any that it drops.
has_rows() {
  succeeded && { (($(grep -cE '^(hp)?(put|get|send) ' "$out") == $1)) || shows 'no time for some'; }
}

run bare 2 bspprobe --seconds 1 --max-size 64K
check 'the table has every call and every pattern' has_rows 10
check 'it gives the figures, and nothing on a stderr that is no terminal' \
  succeeded_saying '^$'
check 'the headline has r, g and l' shows 'p = 2 on 1 host, transport auto' \
  '^  r = +[0-9.]+ Gflop/s' '^  g = +[0-9.]+ ns a word.* flops' '^  l = +[0-9.]+ us.* flops'
run auto 3 bspprobe --calls ALL '--patterns=all' --seconds 2 --max-size 16K
check 'every call runs in every pattern' has_rows 30
capture bspprobe -n 1 '--calls=get, HPsend' --patterns shift --seconds 0.5 --max-size '3 mb'
check 'one process, and lists as people type them' has_rows 3

for configuration in "${CONFIGURATIONS[@]}"; do
  run "$configuration" 2 bspprobe "${brief[@]}" --csv
  check "--csv: $configuration" is_csv 1
done
echo before >crowded
ln crowded former
capture taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" bspprobe -n 2 "${brief[@]}" --save-as crowded
check 'crowding is named' succeeded_showing '^! There are more processes than cores'
check 'in the saved file too' grep -q '^doubt = .*more processes than cores' crowded
check 'which replaces the former one, and does not write over it' grep -qx before former

page=$scratch/'a "page" <b>.html' html=()
[[ $HAVE_CHARTJS == no ]] || html=(--html "$page")
BSP_PROFILE=run.prof run auto 2 bspprobe --transports auto,AllToAll --seconds 0.6 --max-size 64K \
  --json --save "${html[@]}"
check '--json has a run for each transport' succeeded_showing '^ "version": 1,' \
  '"transport": "auto"' '"transport": "alltoall"' '"g_inf"' '"predicted"'
check 'bspprobe is not profiled' test ! -e run.prof
run alltoall 2 "$program"
check 'a program finds what --save stored' succeeded_showing '^s [1-9][0-9]* l [1-9][0-9]* g [0-9]+ n [0-9]+$'
check 'that has the time inside calls' grep -qE '^put.calling = 1:[0-9][^ ]* 4:[0-9]' \
  "$HOME"/.config/superstep/*-auto.params
capture bspprobe --show "$HOME"/.config/superstep/*-p2-hosts1-auto.params
check 'and so does --show' succeeded_showing '^processes +2$' '^transport +auto$'
if can_open_pages; then
  open_page "$page"
  check 'the page plots, with no network and no error' page_shows '<canvas' 'Puts by transport' \
    'transport alltoall' '<td class="text" title="total">'
else
  skip 'the page' 'Chromium or Chart.js is missing'
fi

sample=$srcdir/tests/probe/version1.params
capture bspprobe --show "$sample"
check 'a file of version 1 is read' succeeded_showing '^r +15.4[0-9]* Gflop/s' '^hpsend +0\.[0-9]+ '
capture bspprobe --show "${sample/%1.params/2.params}"
check 'and one of version 2' succeeded_showing '^r +5.878 Gflop/s' '^hpsend +0\.[0-9]+ '
head -c 900 "$sample" >cut.params
capture bspprobe --show cut.params
check 'a cut one is called so' failed_saying 'cut.params:[0-9]+: the file is cut short'
check 'and shows what it holds' shows '^r +15.4[0-9]* Gflop/s'
iconv -t UTF-16 "$sample" >wide.params
for case in 'wide.params:UTF-8' 'absent:No such file' '.:Is a directory' '/dev/zero:not plain text'; do
  capture bspprobe --show "${case%:*}"
  check "--show ${case%:*}" failed_saying "${case#*:}"
done

if command -v script >/dev/null; then
  for start in 'bspprobe -n 2' 'bsprun -n 2 bspprobe'; do
    capture script -qec "$start ${brief[*]} --csv >rows.csv" /dev/null
    check "progress shows on a terminal: $start" succeeded_showing '\[[#.]{20}\] auto: measuring'
  done
else
  skip progress 'script is not installed'
fi

# refused MESSAGE ARGUMENT...
refused() {
  capture bspprobe "${@:2}"
  check "refused: ${*:2}" failed_saying "$1"
}
refused "'pull'.*put, hpput" --calls put,pull
refused 'total, shift' --patterns ,
refused 'from 16K to 1G' --max-size 2G
refused 'from 0.01' --seconds 1,5
refused 'whole number' -n 0
refused 'only one' --json --csv
refused 'use --save-as' --save my.params
refused 'no other option' --show "$sample" --json
refused 'pigeon.*alltoall' --transports auto,pigeon
refused 'needs a launcher' --transports alltoall
refused "only one transport" --transports auto,alltoall --save-as one.params
refused 'cannot write /dev/full' "${brief[@]}" --save-as /dev/full
refused 'cannot write no/such.html' "${brief[@]}" --html no/such.html
check 'the table is printed all the same' shows '^put +total'
said_once() { exited 2 && (($(grep -c 'try --help' "$err") == 1)); }
run auto 3 bspprobe --fast
check 'a launcher does not repeat a refusal' said_once
finish
