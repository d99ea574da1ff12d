# SUPERSTEP_NOTE(name, finding): a line of the summary that ends configure.
AC_DEFUN([SUPERSTEP_NOTE], [superstep_summary="$superstep_summary
  $1: $2"])

# SUPERSTEP_OPTIONAL(name, PREFIX, pkg-config modules, Debian package, purpose)
# Uses a library when it is found. Defines HAVE_PREFIX for C and for automake.
AC_DEFUN([SUPERSTEP_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do without $5])])
  have_$1=no
  AS_IF([test "$with_$1" != no], [PKG_CHECK_MODULES([$2], [$3], [have_$1=yes], [:])])
  AS_IF([test "$have_$1" = yes], [
    AC_DEFINE([HAVE_$2], [1], [Defined if $1 is used.])
    superstep_found=yes
  ], [test "$with_$1" = no], [
    superstep_found="no (turned off)"
  ], [
    superstep_missing=$4
    test -n "$PKG_CONFIG" || superstep_missing="pkg-config and $4"
    test "$with_$1" != yes || AC_MSG_ERROR([$1 was not found. Install $superstep_missing.])
    superstep_found="no (install $superstep_missing for $5)"
  ])
  AM_CONDITIONAL([HAVE_$2], [test "$have_$1" = yes])
  SUPERSTEP_NOTE([$1], [$superstep_found])
])
