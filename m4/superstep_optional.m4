# SUPERSTEP_OPTIONAL(name, PREFIX, pkg-config modules, Debian package, purpose)
# Uses a library when it is found. Defines HAVE_PREFIX for C and for automake.
AC_DEFUN([SUPERSTEP_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do without $5])])
  have_$1=no
  AS_IF([test "$with_$1" != no], [PKG_CHECK_MODULES([$2], [$3], [have_$1=yes], [:])])
  AS_IF([test "$have_$1" = yes], [
    AC_DEFINE([HAVE_$2], [1], [Defined if $1 is used.])
    superstep_found=yes
  ], [test "$with_$1" = yes], [
    AC_MSG_ERROR([$1 was not found. Install $4.])
  ], [
    superstep_found="no (install $4 for $5)"
  ])
  AM_CONDITIONAL([HAVE_$2], [test "$have_$1" = yes])
  superstep_summary="$superstep_summary
  $1: $superstep_found"
])
