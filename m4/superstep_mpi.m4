# SUPERSTEP_BESIDE_MPICC(VARIABLE, program): unless it is given, the program of that MPI whose C
# wrapper is $MPICC. Only a wrapper named mpicc, or mpicc.SUFFIX, tells where the others are.
AC_DEFUN([SUPERSTEP_BESIDE_MPICC], [
  test -n "$$1" || $1=$(echo "$MPICC" | sed -n 's,mpicc\(@<:@^/@:>@*\)$,$2\1,p')
  test -n "$$1" || $1=$2
])

# Chooses the MPI. Its C wrapper compiles the library, and its other programs are found beside
# that wrapper, because Debian's plain mpiexec may belong to another MPI than mpicc.mpich.
AC_DEFUN([SUPERSTEP_MPI], [
  AC_ARG_VAR([MPICC], [the C compiler wrapper of the MPI to use])
  AC_ARG_VAR([MPICXX], [that MPI's C++ compiler wrapper])
  AC_ARG_VAR([MPIEXEC], [that MPI's launcher])
  superstep_unused_cc=
  AS_CASE([$MPICC,${CC@%:@@%:@*/}],
          [,mpi*], [MPICC=$CC],
          [*,|*,mpi*], [],
          [superstep_unused_cc=$CC])
  AS_IF([test -z "$MPICC"], [AC_PATH_PROGS([MPICC], [mpicc.mpich mpicc])])
  test -n "$MPICC" ||
    AC_MSG_ERROR([no MPI compiler was found. Install libmpich-dev, or give MPICC=...])
  superstep_found=$(command -v "$MPICC") ||
    AC_MSG_ERROR([$MPICC was not found. MPICC must name one program, such as mpicc.])
  AS_CASE([$superstep_found], [/*], [MPICC=$superstep_found], [MPICC=$PWD/$superstep_found])
  SUPERSTEP_BESIDE_MPICC([MPICXX], [mpicxx])
  SUPERSTEP_BESIDE_MPICC([MPIEXEC], [mpiexec])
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
  AS_IF([test -n "$superstep_unused_cc"],
        [SUPERSTEP_NOTE([CC=$superstep_unused_cc], [not used (MPICH_CC or OMPI_CC chooses the compiler)])])
  AS_IF([command -v "$MPIEXEC" >/dev/null], [superstep_found=$MPIEXEC],
        [superstep_found="no (install mpich or openmpi-bin, or give MPIEXEC=..., for bsprun -n)"])
  SUPERSTEP_NOTE([launcher], [$superstep_found])
  AS_IF(["$MPICXX" --version >&AS_MESSAGE_LOG_FD 2>&1], [superstep_found="yes ($MPICXX)"],
        [superstep_found="no (install g++ for bspcxx)"])
  SUPERSTEP_NOTE([C++], [$superstep_found])
])
