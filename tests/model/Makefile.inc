model_tests = tests/model/random.sh tests/model/spin.sh tests/model/faults.sh
TESTS += $(model_tests)
EXTRA_DIST += $(model_tests) tests/model/common.sh tests/model/channel.pml tests/model/saboteur.c

check_PROGRAMS += tests/model/model tests/model/replay
model_common = tests/model/collectives.h \
  tests/model/list.h tests/model/program.h tests/model/show.c tests/model/show.h

tests_model_model_SOURCES = $(model_common) tests/model/generate.c tests/model/generate.h \
  tests/model/machine.c tests/model/machine.h tests/model/model.c tests/model/races.c \
  tests/model/races.h tests/model/steps.h tests/model/together.c
tests_model_model_CPPFLAGS = -D_GNU_SOURCE

tests_model_replay_SOURCES = $(model_common) tests/model/replay.c
tests_model_replay_CPPFLAGS = $(AM_CPPFLAGS) -D_GNU_SOURCE
tests_model_replay_CFLAGS = $(AM_CFLAGS) $(PROGRAM_CFLAGS)
tests_model_replay_LDFLAGS = -no-install
tests_model_replay_LDADD = libbsp.la $(PROGRAM_LINK_FLAGS)
