#!/usr/bin/env bash
# What the libraries and headers show to a program.
source "$(dirname "$0")/../harness.sh"

capture readelf -d "$builddir/.libs/libbsp.so"
check 'the shared library has a soname' grep -qE 'SONAME.*\[libbsp\.so\.[0-9]+\]' "$out"

# The C names, Fortran's, MulticoreBSP's and its class, and what AddressSanitizer adds to a variable.
public='bspx?_.*|bsp[a-z_]*_|mcbsp_.*|MCBSP_.*|_Z(T[IV])?N5mcbsp.*'
# defines_only REGEX NM_ARGUMENT...
defines_only() {
  nm --defined-only "${@:2}" | awk 'NF == 3 { print $3 }' | sed 's/^__odr_asan\.//' >"$scratch/names"
  grep -qx bsp_sync "$scratch/names" && ! grep -vxE "$1" "$scratch/names" >"$out"
}
hides_internals() { defines_only "$public" -D "$1" && ! grep ^bspi_ "$scratch/names" >"$out"; }
check 'the shared library exports only public names' hides_internals "$builddir/.libs/libbsp.so"
check 'the static library adds only bspi_*' defines_only "$public|bspi_.*" -g "$builddir/.libs/libbsp.a"

compile bspcc "$srcdir/tests/shipping/headers.c" -o "$scratch/headers"
succeeded && run bare 1 "$scratch/headers"
check 'bsp.h has the version' printed "$VERSION $VERSION"
check 'debian/changelog has the version' grep -q "^superstep ($VERSION)" "$srcdir/debian/changelog"

# compiles_cleanly COMPILER LANGUAGE STANDARD...
compiles_cleanly() {
  local standard dialect
  for standard in "${@:3}"; do
    for dialect in -DNO_DIALECT '-include mcbsp.h' '-include bspx-prelude.h -DMCBSP_COMPATIBILITY_MODE'; do
      # shellcheck disable=SC2086 # A dialect is several words.
      capture "$1" -x "$2" "-std=$standard" -Wall -Wextra -Wundef -pedantic -Werror -fsyntax-only \
        -I"$srcdir/include" $dialect "$srcdir/tests/shipping/headers.c"
      succeeded || return
    done
  done
}
for compiler in gcc clang; do
  if command -v $compiler >/dev/null; then
    check "the headers suit $compiler from C89 to C17" compiles_cleanly $compiler c c89 c99 c11 c17
    check "the headers suit $compiler from C++98 to C++20" compiles_cleanly $compiler c++ \
      c++98 c++11 c++14 c++17 c++20
  else
    skip $compiler 'not installed'
  fi
done
finish
