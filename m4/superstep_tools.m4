# The flags that a user's program is built with. The wrappers, bsp.pc, the CMake package and the
# tests all take them from here.
AC_DEFUN([SUPERSTEP_TOOLS], [
  # Source lines and the types of globals come from the debug information.
  AC_SUBST([PROGRAM_CFLAGS], ['-g'])
  # A return address names the wrong line after a tail call, or when calls or functions are
  # merged. Clang refuses these flags, and gets the same from attributes in bsp.h.
  AC_SUBST([PROGRAM_GCC_FLAGS],
           ['-fno-optimize-sibling-calls -fno-crossjumping -fno-tree-tail-merge -fno-ipa-icf'])
  # Follows the library on every link line.
  AC_SUBST([PROGRAM_LINK_FLAGS], ['-lm'])

  # What MPI's wrapper adds, for builds that go through pkg-config or CMake instead. One list
  # serves C and C++, so MPI's obsolete C++ bindings, which need a library more, are left out.
  AC_SUBST([MPI_CFLAGS], ['-DMPICH_SKIP_MPICXX -DOMPI_SKIP_MPICXX'])
  AC_SUBST([MPI_LIBS], [''])
  for superstep_word in $("$MPICC" -show 2>/dev/null); do
    AS_CASE([$superstep_word],
            [-I*|-D*], [MPI_CFLAGS="$MPI_CFLAGS $superstep_word"],
            [-L*|-l*|-Wl,*|-pthread], [MPI_LIBS="$MPI_LIBS $superstep_word"])
    # Some wrappers leave their library to LD_LIBRARY_PATH, where another MPI's may come first.
    AS_CASE([$superstep_word],
            [-L/usr/lib*|-L/lib*], [],
            [-L*], [PROGRAM_LINK_FLAGS="$PROGRAM_LINK_FLAGS -Wl,-rpath,${superstep_word@%:@-L}"
                    LDFLAGS="$LDFLAGS -Wl,-rpath,${superstep_word@%:@-L}"])
  done

  AC_PROG_SED
  AC_SUBST([have_elfutils])
  AC_CONFIG_FILES([tests/build.env])
  AC_REQUIRE_AUX_FILE([tap-driver.sh])
])
