# What the wrappers in tools/ need to know.
AC_DEFUN([SUPERSTEP_TOOLS], [])
