# The Fortran calls are C functions in libbsp. bspfort, fbsp.h and the module need GNU Fortran.
AC_DEFUN([SUPERSTEP_FORTRAN], [
  AC_ARG_VAR([MPIFC], [that MPI's Fortran compiler wrapper])
  AC_ARG_WITH([fortran], [AS_HELP_STRING([--without-fortran], [do without bspfort and the module])])
  AC_SEARCH_LIBS([pthread_timedjoin_np], [pthread])
  SUPERSTEP_BESIDE_MPICC([MPIFC], [mpifort])
  have_fortran=no
  AS_IF([test "$with_fortran" != no], [
    AC_MSG_CHECKING([whether $MPIFC is GNU Fortran 10 or later])
    echo 'end' >conftest.f90
    "$MPIFC" -fallow-argument-mismatch -Werror conftest.f90 -lgfortran -o conftest \
      >&AS_MESSAGE_LOG_FD 2>&1 && have_fortran=yes
    rm -f conftest conftest.f90
    AC_MSG_RESULT([$have_fortran])
  ])
  AS_CASE([$have_fortran,$with_fortran],
          [yes,*], [superstep_found="yes ($MPIFC)"],
          [no,no], [superstep_found="no (turned off)"],
          [no,yes], [AC_MSG_ERROR([no Fortran compiler was found. Install gfortran, or give MPIFC=...])],
          [superstep_found="no (install gfortran for bspfort)"])
  AC_SUBST([have_fortran])
  AM_CONDITIONAL([HAVE_FORTRAN], [test "$have_fortran" = yes])
  SUPERSTEP_NOTE([Fortran], [$superstep_found])
])
