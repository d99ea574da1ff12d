#!/usr/bin/env bash
# The logic of bspprobe and of the parameter file.
source "$(dirname "$0")/../harness.sh"
need_check_program probe/units
CK_FORK=yes timeout "$TIME_LIMIT" "$program"
