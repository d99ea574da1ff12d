/* Finds the program's variables: all of them in the symbol table, their types in DWARF. */
#include "bsp/globals/debug_info.h"
#include "support/memory.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  const program_module *module;
  Elf *elf;
  Dwarf *dwarf;
  variable_list found;
  size_t capacity;
  bool listed, has_bodies;
} module_file;

typedef struct {
  char *address;
  Dwarf_Die die;
  /* Clang's optimiser splits variables, shrinks them, and puts a pointer's block in its place. */
  enum { WHOLE, PIECE, SHRUNK, POINTEE } form;
  size_t offset; /* of a piece */
} variable_definition;

typedef struct {
  variable_definition *definitions;
  size_t count, capacity;
  bool runtime; /* the unit is part of a static libbsp */
} compilation_unit;

static const type_layout opaque = {.kind = TYPE_OPAQUE};

static module_file *file_of(size_t module) {
  static module_file *files;
  size_t count = 0;
  const program_module *modules = bspi_modules(&count);
  if (!files) files = bspi_allocate(count, sizeof *files);
  module_file *file = &files[module];
  if (file->module) return file;

  file->module = &modules[module];
  int descriptor = open(file->module->path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return file;
  elf_version(EV_CURRENT);
  file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
  if (file->elf) file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
  if (file->elf) elf_cntl(file->elf, ELF_C_FDREAD); /* reads it now, if it could not be mapped */
  close(descriptor);
  return file;
}

/* With -gsplit-dwarf, a unit's contents lie in a file of their own, which may be gone. */
bool bspi_next_unit(size_t module, Dwarf_CU **cursor, Dwarf_Die *top) {
  Dwarf *dwarf = file_of(module)->dwarf;
  Dwarf_Die split;
  uint8_t kind = 0;
  do {
    if (!dwarf || dwarf_get_units(dwarf, *cursor, cursor, NULL, &kind, top, &split) != 0)
      return false;
  } while (kind == DW_UT_skeleton && !split.addr);
  if (kind == DW_UT_skeleton) *top = split;
  return true;
}

static void add_variable(module_file *file, global_variable variable) {
  variable_list *found = &file->found;
  found->variables =
      bspi_extend(found->variables, &file->capacity, found->count + 1, sizeof variable);
  found->variables[found->count++] = variable;
}

static void read_symbols(module_file *file) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB) continue;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
      address_range span = {as_address(file->module->bias + symbol.st_value), symbol.st_size};
      const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);
      if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && span.size && name &&
          bspi_module_owns(file->module, span.start)) {
        add_variable(file, (global_variable){.span = span, .name = name});
        if (strstr(name, ".body")) file->has_bodies = true;
      }
    }
  }
}

/* Sorts by address, and keeps one of several names for the same bytes. */
static void sort_variables(variable_list *found) {
  if (!found->count) return;
  qsort(found->variables, found->count, sizeof(global_variable), span_order);
  size_t kept = 1;
  for (size_t i = 1; i < found->count; i++)
    if (!span_holds(found->variables[kept - 1].span, found->variables[i].span.start))
      found->variables[kept++] = found->variables[i];
  found->count = kept;
}

/* The guard of _Zname is _ZGVname. */
static void pair_guards(variable_list *found) {
  for (size_t g = 0; g < found->count; g++) {
    const global_variable *guard = &found->variables[g];
    if (strncmp(guard->name, "_ZGV", 4) != 0) continue;
    global_variable *nearest = NULL; /* statics of different files may share a name */
    for (global_variable *other = found->variables; other < found->variables + found->count;
         other++)
      if (strncmp(other->name, "_Z", 2) == 0 && strcmp(other->name + 2, guard->name + 4) == 0 &&
          (!nearest || labs(other - guard) < labs(nearest - guard)))
        nearest = other;
    if (nearest) nearest->guard = guard->span.start;
  }
}

static void define(compilation_unit *unit, variable_definition definition) {
  unit->definitions =
      bspi_extend(unit->definitions, &unit->capacity, unit->count + 1, sizeof definition);
  unit->definitions[unit->count++] = definition;
}

/* A block in its pointer's place is called pointer.body, or function.pointer.body. */
static void find_body(const module_file *file, compilation_unit *unit, Dwarf_Die *die) {
  Dwarf_Attribute linkage;
  const char *name = dwarf_formstring(dwarf_attr(die, DW_AT_linkage_name, &linkage));
  if (!name) name = name_of(die);
  for (size_t i = 0; *name && i < file->found.count; i++) {
    const global_variable *symbol = &file->found.variables[i];
    const char *suffix = symbol->name ? strstr(symbol->name, ".body") : NULL, *stem = suffix;
    while (stem && stem > symbol->name && stem[-1] != '.') stem--;
    if (stem && (size_t)(suffix - stem) == strlen(name) && strncmp(stem, name, strlen(name)) == 0)
      define(unit, (variable_definition){symbol->span.start, *die, POINTEE, 0});
  }
}

static void add_definition(const module_file *file, compilation_unit *unit, Dwarf_Die *die) {
  Dwarf_Attribute location, indexed;
  Dwarf_Op *operations = NULL;
  size_t count = 0, offset = 0;
  if (file->has_bodies) find_body(file, unit, die);
  if (!dwarf_attr(die, DW_AT_location, &location) ||
      dwarf_getlocation(&location, &operations, &count) != 0)
    return;
  for (size_t i = 0; i < count; i++) {
    Dwarf_Addr address = operations[i].number;
    if (operations[i].atom == DW_OP_piece) offset += operations[i].number;
    if (operations[i].atom == DW_OP_addrx || operations[i].atom == DW_OP_GNU_addr_index) {
      if (dwarf_getlocation_attr(&location, &operations[i], &indexed) != 0 ||
          dwarf_formaddr(&indexed, &address) != 0)
        continue;
    } else if (operations[i].atom != DW_OP_addr) {
      continue;
    }
    unsigned next = i + 1 < count ? operations[i + 1].atom : 0;
    if (next == DW_OP_stack_value) continue; /* a constant */
    define(unit, (variable_definition){as_address(file->module->bias + address), *die,
                                       !next                 ? WHOLE
                                       : next == DW_OP_piece ? PIECE
                                                             : SHRUNK,
                                       offset});
  }
}

static void find_definitions(const module_file *file, compilation_unit *unit, Dwarf_Die *scope,
                             bool in_function) {
  Dwarf_Die die;
  FOR_EACH_CHILD(die, scope) {
    int tag = dwarf_tag(&die);
    if (tag == DW_TAG_variable) {
      add_definition(file, unit, &die);
    } else if (tag == DW_TAG_common_block) {
      /* One symbol, which each routine may divide in its own way. Only the members say where. */
      size_t first = unit->count;
      find_definitions(file, unit, &die, in_function);
      for (size_t i = first; i < unit->count; i++)
        unit->definitions[i] = (variable_definition){unit->definitions[i].address, die, SHRUNK, 0};
    } else if (tag == DW_TAG_subprogram) {
      if (strncmp(name_of(&die), "bspi_", 5) == 0) unit->runtime = true;
      if (!dwarf_hasattr(&die, DW_AT_declaration)) find_definitions(file, unit, &die, true);
    } else if (tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_lexical_block ||
               (in_function && is_record(tag))) {
      find_definitions(file, unit, &die, in_function);
    }
  }
}

static const type_layout *part_of(const type_layout *type, size_t offset, size_t size) {
  if (type->plain) return type->size == size ? type : &opaque;
  if (!offset && type->size == size) return type;
  if (type->kind == TYPE_ARRAY) return part_of(type->element, offset % type->element->size, size);
  for (const member_layout *member = type->members;
       member && member < type->members + type->nmembers; member++) {
    if (offset < member->offset || offset + size > member->offset + member->type->size) continue;
    const type_layout *part = part_of(member->type, offset - member->offset, size);
    if (part != &opaque && !part->plain) return part; /* of a union, the member with pointers */
  }
  return &opaque;
}

static const type_layout *array_behind(const type_layout *pointer) {
  const type_layout *element = pointer->kind == TYPE_POINTER ? bspi_pointee(pointer) : NULL;
  if (!element) return &opaque;
  type_layout *array = bspi_allocate(1, sizeof *array);
  *array =
      (type_layout){TYPE_ARRAY, .plain = element->plain, .open_ended = true, .element = element};
  return array;
}

static void describe(variable_list *found, variable_definition *definition, bool runtime) {
  if (!found->count) return;
  global_variable *variable = bsearch(definition->address, found->variables, found->count,
                                      sizeof(global_variable), span_search);
  if (!variable || variable->type) return;
  if (runtime) {
    variable->name = NULL;
    return;
  }
  const type_layout *type = definition->form == SHRUNK ? &opaque : bspi_type_of(&definition->die);
  if (definition->form == PIECE) type = part_of(type, definition->offset, variable->span.size);
  if (definition->form == POINTEE) type = array_behind(type);
  bool fits = definition->address == variable->span.start && type->size <= variable->span.size;
  variable->type = fits ? type : &opaque;
  if (*name_of(&definition->die)) variable->name = name_of(&definition->die);
}

static void read_types(size_t module) {
  module_file *file = file_of(module);
  compilation_unit unit = {0};
  Dwarf_Die top;
  for (Dwarf_CU *cursor = NULL; bspi_next_unit(module, &cursor, &top);) {
    unit.count = 0;
    unit.runtime = false;
    find_definitions(file, &unit, &top, false);
    for (size_t i = 0; i < unit.count; i++)
      describe(&file->found, &unit.definitions[i], unit.runtime);
    if (!unit.runtime) file->found.described = true;
  }
  free(unit.definitions);
}

/* Names that belong to the compiler, its libraries and libbsp. */
static bool reserved(const char *name) {
  static const char *const prefixes[] = {"__",  "_ZGV",       "_ZSt",  "_ZNSt", "_ZZNSt",
                                         "DW.", "completed.", "bspi_", "MCBSP_"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) return true;
  return false;
}

const variable_list *bspi_variables_of(size_t module) {
  module_file *file = file_of(module);
  variable_list *found = &file->found;
  if (file->listed || !file->elf) return found;
  file->listed = true;
  read_symbols(file);
  sort_variables(found);
  pair_guards(found);
  read_types(module);

  size_t kept = 0;
  for (size_t i = 0; i < found->count; i++) {
    global_variable variable = found->variables[i];
    /* Clang's note that a block in its pointer's place has been allocated. */
    if (variable.name && !variable.type && strstr(variable.name, ".init")) variable.type = &opaque;
    if (variable.name && (variable.type || !reserved(variable.name)))
      found->variables[kept++] = variable;
  }
  found->count = kept;
  return found;
}
