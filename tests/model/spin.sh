#!/usr/bin/env bash
# spin finds no fault in channel.pml, and does find the ones planted in it. One search of all
# features for many supersteps would not fit in memory, so each search takes some of them.
source "$(dirname "$0")/../harness.sh"
if ! command -v spin >/dev/null; then
  echo '1..0 # SKIP spin is not installed'
  exit
fi
cd "$scratch" || exit

# search P SUPERSTEPS 'FEATURE...' [SED SCRIPT]
search() {
  local feature flags=("-DP=$1" "-DSUPERSTEPS=$2")
  for feature in SLEEP TABLES SIDE LOANS; do
    [[ $3 == *$feature* ]] && flags+=("-D$feature=1") || flags+=("-D$feature=0")
  done
  sed "${4:-}" "$srcdir/tests/model/channel.pml" >channel.pml
  capture bash -c 'spin "$@" -a channel.pml && cc -w -DSAFETY -DMEMLIM=1000 -o pan pan.c && ./pan -n -w22' \
    - "${flags[@]}"
}

found_nothing() {
  succeeded && grep -q 'errors: 0' "$out" && ! grep -qE 'not completed|too small' "$out"
}

holds() {
  search "$@"
  check "$1 processes, $2 supersteps, $3: $(grep -oE '[0-9]+ states, stored' "$out")" found_nothing
}

# planted DESCRIPTION FINDING SEARCH ARGUMENT...
planted() {
  search "${@:3}"
  check "spin finds $1" grep -qE "^pan:1: $2" "$out"
}

holds 2 4 TABLES
holds 2 3 'TABLES SIDE'
holds 2 3 'SLEEP LOANS'
holds 2 2 'SLEEP SIDE'
holds 3 2 SLEEP
holds 3 3 TABLES
holds 3 2 LOANS
holds 3 1 'SLEEP LOANS'

planted 'a sleep with no last look' 'invalid end state' 2 2 SLEEP '/the last look/d'
planted 'a block that is idle a superstep early' 'assertion violated' 2 3 TABLES \
  's/superstep + 2/superstep + 1/'
planted 'a loan returned with no ring' 'invalid end state' 2 2 'SLEEP LOANS' 's/ring(1 << seat)/skip/'
finish
