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
  "$MPICC" --version >&AS_MESSAGE_LOG_FD 2>&1 ||
    AC_MSG_ERROR([$MPICC does not find its compiler. Install gcc, or name one in MPICH_CC or OMPI_CC.])
  CC=$MPICC
  CXX=$MPICXX
  AS_CASE([$(echo '@%:@include <mpi.h>' | "$MPICC" -E -dM -x c - 2>/dev/null)],
          [*"define OPEN_MPI "*], [MPI_KIND=openmpi],
          [*"define MPICH "*], [MPI_KIND=mpich],
          [MPI_KIND=other])
  AC_SUBST([MPI_KIND])
  SUPERSTEP_NOTE([MPI], [$MPI_KIND ($MPICC)])
  AS_IF([command -v "$MPIEXEC" >/dev/null], [superstep_found=$MPIEXEC],
        [superstep_found="no (install mpich or openmpi-bin, or give MPIEXEC=..., for bsprun -n)"])
  SUPERSTEP_NOTE([launcher], [$superstep_found])
  AS_IF(["$MPICXX" --version >&AS_MESSAGE_LOG_FD 2>&1], [superstep_found="yes ($MPICXX)"],
        [superstep_found="no (install g++ for bspcxx)"])
  SUPERSTEP_NOTE([C++], [$superstep_found])
])
