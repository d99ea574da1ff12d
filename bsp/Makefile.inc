libbsp_la_SOURCES += \
  bsp/address_map.c bsp/address_map.h \
  bsp/agreement.c bsp/agreement.h \
  bsp/bare.c bsp/bare.h \
  bsp/call.h \
  bsp/checks.c bsp/checks.h \
  bsp/clocks.c bsp/clocks.h \
  bsp/code.c bsp/code.h \
  bsp/context.c bsp/context.h \
  bsp/crash.c bsp/crash.h \
  bsp/dialects/mcbsp_machine.c bsp/dialects/mcbsp_program.c bsp/dialects/mcbsp_symbols.c \
  bsp/direct_get.c \
  bsp/gets.c bsp/gets.h \
  bsp/groups.c bsp/groups.h \
  bsp/launched.c bsp/launched.h \
  bsp/lines.c bsp/lines.h \
  bsp/machine.c bsp/machine.h \
  bsp/observe.h \
  bsp/orders.c bsp/orders.h \
  bsp/output.c bsp/output.h \
  bsp/file_streams.c bsp/file_streams.h bsp/replay.c bsp/replay.h \
  bsp/prologue.c bsp/prologue.h \
  bsp/puts.c bsp/puts.h \
  bsp/queue.c bsp/queue.h \
  bsp/records.h \
  bsp/registry.c bsp/registry.h \
  bsp/report.c bsp/report.h \
  bsp/section.c bsp/section.h \
  bsp/send.c \
  bsp/spmd.c \
  bsp/stack.c bsp/stack.h \
  bsp/sync.c bsp/sync.h \
  bsp/unread.c bsp/unread.h \
  bsp/tables.c bsp/tables.h \
  bsp/timeout.c bsp/timeout.h
