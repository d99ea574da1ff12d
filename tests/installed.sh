#!/usr/bin/env bash
# An installed Superstep serves Make, CMake, configure and pkg-config.
source "$(dirname "$0")/harness.sh"

prefix=$scratch/prefix
unset MAKEFLAGS MFLAGS MAKELEVEL
capture make -C "$builddir" install prefix="$prefix"
check 'make install' succeeded
PATH=$prefix/bin:$PATH
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig CFLAGS="-O2 ${SANITIZER_FLAGS[*]}"

cd "$scratch" || exit
source_file=$scratch/misuse.c
cp "$srcdir"/tests/programs/{misuse.c,scenario.h} "$srcdir/tests/shipping/carried.c" .

# This message is right only with debug information and all of the compiler flags.
names_the_line() {
  succeeded && run bare 3 "$1" twin_functions && failed_saying "$(place twin_functions)" bsp_put &&
    ldd "$1" | grep -q "$prefix/lib/libbsp"
}

# serves FOLDER: for the two programs that the last capture has built there.
serves() {
  names_the_line "$1/misuse" || return
  [[ $HAVE_ELFUTILS == no ]] || { run auto 2 "$1/carried" && printed carried; }
}

# A sanitized library needs the runtime of its own compiler.
compilers=(cc)
if ((${#SANITIZER_FLAGS[@]} == 0)) && command -v clang >/dev/null; then compilers+=(clang); fi

capture make -C "$builddir" installcheck prefix="$prefix"
check 'make installcheck' succeeded

capture make CC=bspcc misuse
check 'bspcc is CC for Make' names_the_line ./misuse
run auto 3 ./misuse twin_calls
check 'bsprun is installed' failed_saying "$(place twin_calls)" bsp_put

for compiler in "${compilers[@]}"; do
  mkdir "by_$compiler"
  cp ./*.[ch] "by_$compiler"
  capture make -C "by_$compiler" CC="$compiler -Werror" misuse carried \
    CPPFLAGS="$(pkg-config --cflags bsp)" LDLIBS="$(pkg-config --libs bsp)"
  check "pkg-config is enough for $compiler" serves "by_$compiler"
done

printf '%s\n' 'AC_INIT([user], [1])' AC_PROG_CC 'AC_CHECK_HEADER([bsp.h], [], [exit 1])' \
  'AC_CHECK_FUNC([bsp_sync], [], [exit 1])' 'AC_CHECK_FUNC([bsp_none], [exit 1])' >configure.ac
if command -v autoconf >/dev/null; then
  capture sh -c 'autoconf && ./configure CC=bspcc'
  check 'bspcc is CC for configure' succeeded
else
  skip configure 'autoconf is not installed'
fi

# with_cmake DIRECTORY OPTION LINE...
with_cmake() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.15)' 'project(user C)' \
    'add_executable(misuse misuse.c)' 'add_executable(carried carried.c)' "${@:3}" >CMakeLists.txt
  capture cmake -B "$1" "$2"
  succeeded && capture cmake --build "$1"
  serves "$1"
}
if command -v cmake >/dev/null; then
  check 'bspcc is CC for CMake' with_cmake by_wrapper -DCMAKE_C_COMPILER=bspcc
  for compiler in "${compilers[@]}"; do
    CC=$compiler check "find_package(BSP) is enough for $compiler" with_cmake "by_package_$compiler" \
      "-DCMAKE_PREFIX_PATH=$prefix" "find_package(BSP $VERSION REQUIRED)" \
      'target_link_libraries(misuse BSP::bsp)' 'target_link_libraries(carried BSP::bsp)'
  done
else
  skip CMake 'not installed'
fi

capture make -C "$builddir" uninstall prefix="$prefix"
capture find "$prefix" ! -type d
check 'make uninstall leaves no file' printed ''
finish
