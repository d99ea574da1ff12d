libbsp_la_SOURCES += \
  mpi_backend/alltoall.c \
  mpi_backend/backend.h \
  mpi_backend/batch.c mpi_backend/batch.h \
  mpi_backend/block.c mpi_backend/block.h \
  mpi_backend/bulletins.c \
  mpi_backend/channel.h \
  mpi_backend/choice.c mpi_backend/choice.h \
  mpi_backend/cores.c mpi_backend/cores.h \
  mpi_backend/descriptors.c mpi_backend/descriptors.h \
  mpi_backend/forked.c mpi_backend/forked.h \
  mpi_backend/group_team.c \
  mpi_backend/host.c mpi_backend/host.h \
  mpi_backend/huge_pages.c mpi_backend/huge_pages.h \
  mpi_backend/job.c mpi_backend/job.h \
  mpi_backend/lane.c \
  mpi_backend/launcher.c mpi_backend/launcher.h \
  mpi_backend/loans.c \
  mpi_backend/message_sizes.c mpi_backend/message_sizes.h \
  mpi_backend/notes.c \
  mpi_backend/packing.c mpi_backend/packing.h \
  mpi_backend/placement.c mpi_backend/placement.h \
  mpi_backend/pool.c mpi_backend/pool.h \
  mpi_backend/rank_team.c \
  mpi_backend/ranks.c mpi_backend/ranks.h \
  mpi_backend/relay.c \
  mpi_backend/sentinel.c mpi_backend/sentinel.h \
  mpi_backend/staging.c mpi_backend/staging.h \
  mpi_backend/stations.c mpi_backend/stations.h \
  mpi_backend/team.c mpi_backend/team.h \
  mpi_backend/views.c mpi_backend/views.h \
  mpi_backend/wait.c mpi_backend/wait.h
