include_HEADERS = include/bsp.h include/bspx.h include/bspx-prelude.h include/bsp.hpp \
  include/bsp_level1.h \
  include/mcbsp.h include/mcbsp.hpp include/mcbsp-affinity.h include/mcbsp-profiling.h
