#!/usr/bin/env bash
# The page of bspprof in headless Chromium, and its trace.
source "$(dirname "$0")/common.sh"
source "$srcdir/tests/browser.sh"

if ! can_open_pages; then
  skip 'the page' 'it needs Chart.js and Chromium'
  finish
  exit
fi

# show PROFILE [SCRIPT]: opens the profile's page, with the script in that file added to it.
show() {
  capture bspprof -g 1ns -l 1us --html page.html "$1"
  succeeded || return
  [[ ! ${2-} ]] || printf '<script>%s</script>\n' "$(<"$2")" >>page.html
  open_page "$scratch/page.html"
}

show sample.prof "$srcdir/tests/profile/gestures.js"
check 'the page has its parts, and no error' page_shows '<h2>Timeline' '<h2>By source line' \
  '<h2>Measured against predicted' '<h2>Who sends to whom' 'mostly to imbalance' '>500,000<'
check 'process 0 is drawn waiting while 1 computes' page_shows 'Drawn at 10 ms: #e69f00 #0072b2'
check 'dragging zooms' page_shows 'Zoomed to 50 ms'
check 'pointing names a superstep' page_shows 'Process 1, superstep 1, workloads.c:24'
check 'the matrix has all the traffic' page_shows 'From process 0 to process 1: 504 MiB in 502,000'

"$builddir/tests/profile/simulate" large.prof 64 100000 2048 >/dev/null
show large.prof
check '64 processes and 100,000 supersteps' page_shows '64 processes' '100000 supersteps'

show <(head -c 1000 sample.prof)
check 'a cut file gives a page that says so' page_shows 'cut short' 'no finished superstep'

cp "$srcdir/tests/profile/workloads.c" '<b>&".c'
compile bspcc '<b>&".c' -I "$srcdir/tests/profile" -o '<i>&amp;'
run bare 2 env BSP_PROFILE=labels.prof './<i>&amp;' labels
{
  printf 'const trace = JSON.parse(new TextDecoder().decode(Uint8Array.from(atob("%s"),
    (letter) => letter.charCodeAt(0)))).traceEvents;\n' "$(bspprof --trace labels.prof | base64 -w 0)"
  echo 'for (const event of trace.filter((event) => event.tid === 2 && event.args))
    add(document.body, "p", "Traced " + event.args.superstep + " " + event.name.replace(/^\S* /, ""));'
} >trace.js
show labels.prof trace.js
hostile='"&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;&lt;!--&lt;script&gt;"'
check 'labels and names stay text in the page' \
  page_shows "$hostile</td>" '<h1>Profile of &lt;i&gt;&amp;amp;</h1>'
[[ $HAVE_ELFUTILS == no ]] || check 'so do file names' page_shows '">&lt;b&gt;&amp;".c:'
check 'the trace is JSON, with each superstep and its label' \
  page_shows "Traced 1 $hostile" 'Traced 2 "=1+1,"quoted""' 'Traced 6 "%s%n\"' 'Traced 10 '
finish
