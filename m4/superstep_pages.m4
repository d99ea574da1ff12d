# What bspprobe and bspprof need, and the library does not: Jansson, and Chart.js for their pages.
AC_DEFUN([SUPERSTEP_PAGES], [
  SUPERSTEP_OPTIONAL([jansson], [JANSSON], [jansson >= 2.11], [libjansson-dev],
                     [bspprobe and bspprof])
  AC_SUBST([have_jansson])

  AC_ARG_WITH([chartjs],
              [AS_HELP_STRING([--with-chartjs=FILE], [chart.min.js of Chart.js 3, for HTML pages])])
  AS_CASE([$with_chartjs],
          [''|yes], [CHARTJS=/usr/share/javascript/chart.js/chart.min.js],
          [no], [CHARTJS=],
          [/*], [CHARTJS=$with_chartjs],
          [CHARTJS=$PWD/$with_chartjs])
  AS_IF([test -f "$CHARTJS"], [
    have_chartjs=yes superstep_found=$CHARTJS
    AC_DEFINE_UNQUOTED([CHARTJS], ["$CHARTJS"], [The file of Chart.js, if there is one.])
  ], [test "$with_chartjs" = no], [
    have_chartjs=no superstep_found="no (turned off)"
  ], [test -n "$with_chartjs"], [
    AC_MSG_ERROR([$CHARTJS was not found. Install libjs-chart.js.])
  ], [
    have_chartjs=no CHARTJS= superstep_found="no (install libjs-chart.js for HTML pages)"
  ])
  AC_SUBST([CHARTJS])
  AC_SUBST([have_chartjs])
  SUPERSTEP_NOTE([Chart.js], [$superstep_found])
])
