libbsp_la_SOURCES += \
  bsp/collectives/collectives.h \
  bsp/collectives/layout.c bsp/collectives/layout.h \
  bsp/collectives/level1.c bsp/collectives/level1.h \
  bsp/collectives/moves.c \
  bsp/collectives/operators.c bsp/collectives/operators.h \
  bsp/collectives/reductions.c \
  bsp/collectives/rounds.c bsp/collectives/rounds.h \
  bsp/collectives/spread.c bsp/collectives/spread.h \
  bsp/collectives/state.c bsp/collectives/state.h \
  bsp/collectives/terms.c bsp/collectives/terms.h
