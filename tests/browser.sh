# shellcheck shell=bash disable=SC2154 # The variables are those of harness.sh.
# For test scripts that open a page in headless Chromium. Source it after harness.sh.

can_open_pages() { [[ $HAVE_CHARTJS == yes ]] && command -v chromium >/dev/null; }

# open_page FILE [CHROMIUM FLAG]...: captures the page as its scripts leave it, less those scripts.
# No name resolves, and the page's own policy makes any request a message on the console.
open_page() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --disable-crash-reporter
    '--host-resolver-rules=MAP * ~NOTFOUND' --enable-logging=stderr '--window-size=1240,1600'
    "--user-data-dir=$scratch/chromium")
  ((EUID)) || flags+=(--no-sandbox) # Chromium does not start as root otherwise.
  HOME=$scratch TMPDIR=$scratch capture chromium "${flags[@]}" "${@:2}" --dump-dom "file://$1"
  sed -i -z -E 's/<script/\x01/g; s/<\/script>/\x02/g; s/\x01[^\x02]*\x02//g' "$out"
}

# page_shows TEXT...: the console stayed empty, and the page's HTML holds each.
page_shows() {
  local text
  succeeded && ! grep -q ':CONSOLE' "$err" || return
  for text; do grep -qF -- "$text" "$out" || return; done
}
