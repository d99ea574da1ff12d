porting_tests = tests/porting/dialects.sh tests/porting/globals.sh tests/porting/input.sh \
  tests/porting/prologue.sh tests/porting/starts.sh tests/porting/surroundings.sh
TESTS += $(porting_tests)
EXTRA_DIST += $(porting_tests) tests/porting/class.cpp tests/porting/containers.cpp \
  tests/porting/dialect.c tests/porting/expect.h tests/porting/globals.c tests/porting/input.c \
  tests/porting/input.cpp tests/porting/not_carried.c tests/porting/numbers_only.c \
  tests/porting/own_header.h tests/porting/own_mpi.c tests/porting/thread_pool.c \
  tests/porting/prologue.c tests/porting/typist.c tests/porting/from_one.c tests/porting/streams.cpp \
  tests/porting/many_sections.c tests/porting/with_mpi.c tests/porting/without_init.c \
  tests/porting/surroundings.c tests/porting/plugin_host.c
