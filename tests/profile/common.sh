# shellcheck shell=bash disable=SC2034
# What the profiler's test scripts share.
source "$(dirname "${BASH_SOURCE[0]}")/../harness.sh"

if [[ $HAVE_JANSSON == no ]]; then
  skip bspprof 'it needs Jansson'
  finish
  exit
fi
export HOME=$scratch XDG_CONFIG_HOME=$scratch
cd "$scratch" || exit
source_file=$srcdir/tests/profile/workloads.c
gzip -dc "$srcdir/tests/profile/version1.prof.gz" >sample.prof

# shown REGEX...: the command succeeded, and its output, taken as one line, matches each.
shown() {
  succeeded && tr -s " \n" " " <"$out" >"$scratch/joined" && err=$scratch/joined said "$@"
}

# row_has LINE CONDITION: the captured CSV has a row whose line matches the regex LINE, and all such
# rows meet the awk CONDITION, in which f["NAME"] is a column.
row_has() {
  succeeded && awk -F , -v line="^\"$1" '
    NR == 1 { split($0, names); next }
    $1 !~ line { next }
    { for (i = 1; i <= NF; i++) f[names[i]] = $i }
    { found = 1; if (!('"$2"')) wrong = 1 }
    END { exit !found || wrong }' "$out"
}
