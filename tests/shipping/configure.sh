#!/usr/bin/env bash
# configure takes the MPI that it is given, and says what is wrong.
source "$(dirname "$0")/../harness.sh"
if [[ -f $srcdir/config.status ]]; then
  echo '1..0 # SKIP the source tree is itself configured'
  exit
fi
cd "$scratch" || exit
wrapper=$MPICC
unset CC MPICC MPICXX MPIFC MPIEXEC

configure() { capture "$srcdir/configure" --no-create --without-fortran "$@"; }
found() { succeeded && grep -qF -- "$1" "$out"; }

mkdir mpi
printf '#!/bin/sh\nexec "%s" "$@"\n' "$wrapper" | tee mpi/mpicc.own mpi/mpiexec.own >mpi/site-cc
chmod +x mpi/*

configure CC=mpi/mpicc.own
check "CC may name the MPI's wrapper, by a relative path" found "MPI: $MPI_KIND ($PWD/mpi/mpicc.own)"
check 'the launcher is the one beside it' found "launcher: $PWD/mpi/mpiexec.own"
check 'a missing part names its package' found 'C++: no (install g++'

configure MPICC="$PWD/mpi/site-cc" CC=gcc
check 'a wrapper of another name is not taken for the launcher' \
  test "$status,$(grep -c 'launcher:.*site-cc' "$out")" = 0,0
check 'a CC that is not used is named' found 'CC=gcc: not used'

configure MPICC=missing-mpicc
check 'a missing wrapper is named' failed_saying 'missing-mpicc was not found'
finish
