include_HEADERS = include/bsp.h include/bspx.h
