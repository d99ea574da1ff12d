#include "bsp/lines.h"

#include "config.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool starts_with_any(const char *text, const char *const *starts) {
  while (*starts && strncmp(text, *starts, strlen(*starts)) != 0) starts++;
  return *starts;
}

/* Debian's compilers reach their headers as /usr/bin/../lib/gcc/../include and the like. */
static bool is_systems(const char *path) {
  static const char *const FOLDERS[] = {
      "/usr/include/", "/usr/lib", "/usr/bin/../", "/lib/", "/lib64/", "linux-vdso", NULL};
  return starts_with_any(path, FOLDERS);
}

#ifdef HAVE_ELFUTILS
#include <dwarf.h>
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

/* Clang writes no index of addresses, so each unit is asked. Makes `*address` the unit's own. */
static Dwarf_Die *unit_at(Dwfl_Module *module, Dwarf_Addr *address) {
  Dwarf_Addr bias;
  for (Dwarf_Die *unit = NULL; module && (unit = dwfl_module_nextcu(module, unit, &bias));)
    if (dwarf_haspc(unit, *address - bias) > 0) {
      *address -= bias;
      return unit;
    }
  return NULL;
}

static const char *folder_of(Dwarf_Die *unit) {
  Dwarf_Attribute attribute;
  const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
  return folder ? folder : "";
}

/* In a static link, only this tells our code from the program's. */
static bool is_our_unit(Dwarf_Die *unit) {
  static const char *const FOLDERS[] = {"bsp/", "mpi_backend/", "support/", NULL};
  size_t root_length = sizeof __FILE__ - sizeof "bsp/lines.c";
  const char *name = dwarf_diename(unit);
  if (!name || strncmp(name, __FILE__, root_length) != 0 ||
      !starts_with_any(name + root_length, FOLDERS))
    return false;
  Dwarf_Addr here = (uintptr_t)is_our_unit;
  Dwarf_Die *ours = unit_at(module_at(here), &here);
  return ours && !strcmp(folder_of(ours), folder_of(unit));
}

typedef struct {
  const char *file;
  int number;
} position;

static position caller_of(Dwarf_Die *inlined, Dwarf_Files *files) {
  Dwarf_Attribute attribute;
  Dwarf_Word file = 0, number = 0;
  dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file);
  dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &number);
  return (position){dwarf_filesrc(files, file, NULL, NULL), (int)number};
}

/* Code that was inlined from a system header counts as the line that called it. */
static position leave_system_headers(Dwarf_Die *unit, Dwarf_Addr address, position at) {
  Dwarf_Die *innermost = NULL, *scopes = NULL;
  Dwarf_Files *files;
  int count =
      dwarf_getscopes(unit, address, &innermost) > 0 && !dwarf_getsrcfiles(unit, &files, NULL)
          ? dwarf_getscopes_die(innermost, &scopes)
          : 0;
  for (int i = 0; i < count && at.file && is_systems(at.file); i++)
    if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine) at = caller_of(&scopes[i], files);
  free(innermost);
  free(scopes);
  return at;
}

static bool look_up_line(Dwfl_Module *module, Dwarf_Addr address, source_line *found) {
  Dwarf_Die *unit = unit_at(module, &address);
  Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address) : NULL;
  position at = {line ? dwarf_linesrc(line, NULL, NULL) : NULL, 0};
  if (!at.file || dwarf_lineno(line, &at.number)) return false;
  if (is_systems(at.file)) at = leave_system_headers(unit, address, at);
  found->is_foreign = !at.file || is_systems(at.file) || is_our_unit(unit);
  if (!at.file || at.number <= 0) return false;
  snprintf(found->text, sizeof found->text, "%s:%d", basename(at.file), at.number);
  return found->is_line = true;
}

static bool look_up(Dwarf_Addr address, source_line *found) {
  Dwfl_Module *module = module_at(address);
  if (!module) return false;
  if (look_up_line(module, address, found)) return true;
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

source_line bspi_rough_line(const void *return_address) {
  source_line found = {.text = "an unknown line"};
  const char *call = (const char *)((uintptr_t)return_address - 1);
  Dl_info about;
  if (!return_address || !dladdr(call, &about)) return found;
  snprintf(found.text, sizeof found.text, "%s+0x%tx",
           about.dli_sname ? about.dli_sname : basename(about.dli_fname),
           call - (const char *)(about.dli_sname ? about.dli_saddr : about.dli_fbase));
  return found;
}

source_line bspi_line(const void *return_address) {
  source_line found = {0};
  if (return_address && look_up((uintptr_t)return_address - 1, &found)) return found;
  return bspi_rough_line(return_address);
}

bool bspi_lines_differ(const void *return_address, const void *other) {
  if (return_address == other) return false;
  source_line first = bspi_line(return_address), second = bspi_line(other);
  return first.is_line && second.is_line && strcmp(first.text, second.text) != 0;
}

static const char *module_of(const void *address) {
  Dl_info about;
  return dladdr(address, &about) ? about.dli_fname : NULL;
}

bool bspi_is_in_library(const void *address, const char *const *names) {
  const char *path = module_of(address);
  return path && starts_with_any(basename(path), names);
}

bool bspi_is_in_foreign_module(const void *address) {
  const char *path = module_of(address);
  return !path || is_systems(path) ||
         bspi_is_in_library(address, (const char *[]){"libbsp.so", "libmpi", NULL});
}
