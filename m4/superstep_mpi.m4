# Chooses the MPI. Its C wrapper compiles the library, and its other programs are found beside
# that wrapper, because Debian's plain mpiexec may belong to another MPI than mpicc.mpich.
AC_DEFUN([SUPERSTEP_MPI], [
  AC_ARG_VAR([MPICC], [the C compiler wrapper of the MPI to use])
  AC_ARG_VAR([MPICXX], [that MPI's C++ compiler wrapper])
  AC_ARG_VAR([MPIEXEC], [that MPI's launcher])
  AS_IF([test -z "$MPICC"], [AC_PATH_PROGS([MPICC], [mpicc.mpich mpicc])])
  MPICC=$(command -v "$MPICC") ||
    AC_MSG_ERROR([no MPI compiler was found. Install libmpich-dev, or give MPICC=...])
  : "${MPICXX:=$(echo "$MPICC" | sed 's,mpicc\(@<:@^/@:>@*\)$,mpicxx\1,')}"
  : "${MPIEXEC:=$(echo "$MPICC" | sed 's,mpicc\(@<:@^/@:>@*\)$,mpiexec\1,')}"
  CC=$MPICC
  CXX=$MPICXX
  AS_CASE([$(echo '@%:@include <mpi.h>' | "$MPICC" -E -dM -x c - 2>/dev/null)],
          [*"define OPEN_MPI "*], [MPI_KIND=openmpi],
          [*"define MPICH "*], [MPI_KIND=mpich],
          [MPI_KIND=other])
  AC_SUBST([MPI_KIND])
])
