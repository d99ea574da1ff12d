# shellcheck shell=bash disable=SC2034 # The scripts that source this file use its variables.
# The harness, and the model's two programs.
source "$(dirname "${BASH_SOURCE[0]}")/../harness.sh"
model=$builddir/tests/model/model replay=$builddir/tests/model/replay calls=$scratch/calls

# agreed SUPERSTEPS P: the last capture was a whole replay, with no warning.
agreed() { printed "$1 supersteps agree on $2 processes" && [[ ! -s $err ]]; }
