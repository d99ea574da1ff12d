# bsp.h defines the version. After changing it there, run autoreconf --force.
AC_INIT([Superstep],
        m4_esyscmd_s([sed -n 's/^.define BSPX_VERSION_..... //p' include/bsp.h | paste -s -d .]),
        [], [superstep])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

SUPERSTEP_MPI
AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT
AS_IF([test "$enable_shared" = no],
      [AC_MSG_ERROR([the shared library cannot be left out. bspcc --static-libbsp links without it.])])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_CHECK_HEADER([mpi.h], [], [AC_MSG_ERROR([$CC does not find mpi.h. Install libmpich-dev, or give MPICC=...])])
AC_CHECK_SIZEOF([long])
AC_C_BIGENDIAN
AS_IF([test "$ac_cv_sizeof_long $ac_cv_c_bigendian" != "8 no"],
      [AC_MSG_ERROR([Superstep needs 64-bit little-endian Linux.])])

SUPERSTEP_OPTIONAL([hwloc], [HWLOC], [hwloc >= 2], [libhwloc-dev], [binding to cores])
SUPERSTEP_OPTIONAL([elfutils], [ELFUTILS], [libdw libelf], [libdw-dev],
                   [source lines and carried globals])
SUPERSTEP_OPTIONAL([check], [CHECK], [check], [check], [make check])
SUPERSTEP_PAGES
SUPERSTEP_FORTRAN
SUPERSTEP_TOOLS

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([

  $PACKAGE_STRING, to be installed in $prefix
$superstep_summary
])
