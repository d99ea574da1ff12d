include_HEADERS = include/bsp.h
