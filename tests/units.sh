#!/usr/bin/env bash
# The Check suite of tests/units, which prints its own TAP.
source "$(dirname "$0")/harness.sh"
need_check_program units/units
CK_FORK=yes timeout "$TIME_LIMIT" "$program"
