#include "bsp/lines.h"

#include "config.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef HAVE_ELFUTILS
#include <elfutils/libdwfl.h>

/* The standard search for separate debug files may go to the network. */
static const Dwfl_Callbacks CALLBACKS = {.find_elf = dwfl_linux_proc_find_elf,
                                         .find_debuginfo = dwfl_build_id_find_debuginfo};

static Dwfl_Module *module_at(Dwarf_Addr address) {
  static Dwfl *process;
  Dwfl_Module *module = process ? dwfl_addrmodule(process, address) : NULL;
  if (module || (!process && !(process = dwfl_begin(&CALLBACKS)))) return module;
  dwfl_report_begin(process);
  dwfl_linux_proc_report(process, getpid());
  dwfl_report_end(process, NULL, NULL);
  return dwfl_addrmodule(process, address);
}

/* Clang writes no index of addresses, so each unit is asked. */
static Dwarf_Line *line_at(Dwfl_Module *module, Dwarf_Addr address) {
  Dwarf_Addr bias;
  for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));)
    if (dwarf_haspc(unit, address - bias) > 0) return dwarf_getsrc_die(unit, address - bias);
  return NULL;
}

static bool look_up(Dwarf_Addr address, source_line *found) {
  Dwfl_Module *module = module_at(address);
  if (!module) return false;
  Dwarf_Line *line = line_at(module, address);
  const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
  int number;
  if (file && !dwarf_lineno(line, &number) && number > 0) {
    snprintf(found->text, sizeof found->text, "%s:%d", basename(file), number);
    return found->is_line = true;
  }
  GElf_Off offset;
  GElf_Sym symbol;
  const char *function = dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL);
  if (function) snprintf(found->text, sizeof found->text, "%s+0x%" PRIx64, function, offset);
  return function;
}
#else
static bool look_up(uintptr_t address, source_line *found) {
  (void)address, (void)found;
  return false;
}
#endif

source_line bspi_line(const void *return_address) {
  source_line found = {.text = "an unknown line"};
  if (!return_address) return found;
  const char *call = (const char *)return_address - 1;
  Dl_info about;
  if (look_up((uintptr_t)call, &found) || !dladdr(call, &about)) return found;
  snprintf(found.text, sizeof found.text, "%s+0x%tx",
           about.dli_sname ? about.dli_sname : basename(about.dli_fname),
           call - (const char *)(about.dli_sname ? about.dli_saddr : about.dli_fbase));
  return found;
}
