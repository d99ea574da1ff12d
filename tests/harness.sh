# shellcheck shell=bash disable=SC2034 # The scripts that source this file use its variables.
# What every test script shares. A script sources this file, pairs each `run` or `capture` with a
# `check`, and ends with `finish`. It prints TAP. Start it in the build directory, by
# `make check TESTS=tests/NAME.sh` or directly.
set -u
exec </dev/null

srcdir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
builddir=$PWD
# shellcheck source=tests/build.env.in
source "$builddir/tests/build.env" || exit
PATH=$builddir/tools:$builddir/tools/bspprof:$PATH
unset "${!BSP_@}"
# An installed libbsp must not stand in for this one, but a site's MPI may need the other folders.
IFS=: read -ra folders <<<"${LD_LIBRARY_PATH-}"
unset LD_LIBRARY_PATH
for folder in "${folders[@]}"; do
  compgen -G "$folder/libbsp.so*" >/dev/null ||
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$folder
done
ulimit -c 0
# Open MPI 4 otherwise pauses for seconds in every job that fails.
export OMPI_MCA_odls_base_sigkill_timeout=0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM
out=$scratch/stdout err=$scratch/stderr status=0
checks=0

# Seconds for one command. To change it for one: TIME_LIMIT=5 run ...
TIME_LIMIT=60
PROCESS_COUNTS=(1 2 3 4 7)
STARTS=(auto bare)
# Every way to run a program. A new transport needs only its name here.
CONFIGURATIONS=(auto alltoall sparse bare)
[[ $MPI_KIND != mpich ]] || CONFIGURATIONS+=(mixed twolevel)

# starter CONFIGURATION P: sets the array `start` to the words that go before a program.
starter() {
  case $1 in
  bare) start=(env "BSP_NPROCS=$2") ;;
  mixed) start=(env MPIR_CVAR_NUM_CLIQUES=2 bsprun -n "$2") ;; # Even pids and odd pids: two hosts.
  twolevel) start=(env MPIR_CVAR_NUM_CLIQUES=3 BSP_TRANSPORT=twolevel bsprun -n "$2") ;;
  *) start=(env "BSP_TRANSPORT=$1" bsprun -n "$2") ;;
  esac
}

# capture COMMAND...: leaves the output in the files $out and $err, and the status in $status.
capture() {
  timeout --kill-after=3 "$TIME_LIMIT" "$@" >"$out" 2>"$err"
  status=$?
}

# run CONFIGURATION P PROGRAM [ARGUMENT]...: captures a job in which bsp_nprocs() is P.
run() {
  local start
  starter "$1" "$2"
  capture "${start[@]}" "${@:3}"
}

# compile WRAPPER ARGUMENT...: captures bspcc or bspcxx, with this build's sanitizers.
compile() { capture "$1" "${SANITIZER_FLAGS[@]}" "${@:2}"; }

# build NAME [FOLDER]: compiles tests/programs/NAME.c, or that in tests/FOLDER, as a user would, into
# $program. Without it, no test of the script can run.
build() {
  source_file=$srcdir/tests/${2:-programs}/$1.c program=$scratch/$1
  compile bspcc -O2 "$source_file" -o "$program"
  succeeded && return
  cat "$err"
  echo "Bail out! $1.c does not compile."
  exit 1
}

# need_check_program PATH: sets $program to one that `make check` has built with Check.
need_check_program() {
  program=$builddir/tests/$1
  [[ -x $program ]] && return
  echo 'Bail out! These tests need Check. Install the package check, and configure again.'
  exit 1
}

# place NAME: a regex for how a message names the line of the last `build` that has the comment
# "at NAME", or else that starts a macro call with NAME as its first argument.
place() {
  local line
  line=$(grep -nE -m 1 "/\* at $1 \*/|^[A-Z]+\($1," "$source_file" | cut -d : -f 1)
  [[ $HAVE_ELFUTILS == no ]] || echo "${source_file##*/}:${line:-unmarked}[^0-9]"
}

# Conditions on the last capture. A command that ran out of time has not `failed`.
succeeded() { ((status == 0)); }
exited() { ((status == $1)); }
failed() { ((status != 0 && status != 124 && status != 137)); }
printed() { succeeded && [[ $(<"$out") == "$1" ]]; }
printed_in_any_order() { succeeded && [[ $(sort "$out") == "$(sort <<<"$1")" ]]; }
# said REGEX...: standard error, taken as one line, matches each.
said() {
  local text pattern
  text=$(tr '\n\0' '  ' <"$err")
  for pattern; do [[ $text =~ $pattern ]] || return; done
}
failed_saying() { failed && said "$@"; }
succeeded_saying() { succeeded && said "$@"; }

# check DESCRIPTION CONDITION...: one test. A failure shows the last capture.
check() {
  if "${@:2}"; then
    echo "ok $((++checks)) - $1"
  else
    echo "not ok $((++checks)) - $1"
    {
      echo "expected: ${*:2}"
      echo "status: $status"
      tail -n 25 "$out" "$err"
    } | cut -c 1-300 | sed 's/^/# /'
  fi
}

skip() { echo "ok $((++checks)) - $1 # SKIP $2"; }
finish() { echo "1..$checks"; }
