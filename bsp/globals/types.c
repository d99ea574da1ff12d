/* Turns DWARF's types into ours. Each is converted once, when it is first needed. */
#include "bsp/globals/debug_info.h"
#include "bsp/globals/lookup.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

extern char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status)
    __attribute__((weak));

typedef struct {
  type_layout type;
  Dwarf_Die die;
} described_type;

static const type_layout unknown = {.kind = TYPE_OPAQUE};
static const described_type code_pointer = {
    .type = {.kind = TYPE_POINTER, .size = WORD, .alignment = WORD}};
/* A compiler leaves the description of this class to the library that defines its methods. */
static const type_layout bsp_program = {TYPE_ARRAY, WORD, WORD, .polymorphic = true,
                                        .element = &code_pointer.type};
static lookup_table converted, classes, functors;

static const type_layout *convert(Dwarf_Die *die);

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *result) {
  Dwarf_Attribute value;
  return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &value), result) != NULL;
}

static bool number(Dwarf_Die *die, unsigned attribute, size_t *result) {
  Dwarf_Attribute value;
  return dwarf_formudata(dwarf_attr(die, attribute, &value), result) == 0;
}

const type_layout *bspi_type_of(Dwarf_Die *die) {
  Dwarf_Die type;
  return follow(die, DW_AT_type, &type) ? convert(&type) : &unknown;
}

/* Compilers spell template arguments in their own ways, but the mangled name of a method starts
 * with that of its class. */
static bool has_methods_of(Dwarf_Die *record, const char *mangled) {
  bool nested = *mangled == 'N';
  Dwarf_Attribute attribute;
  Dwarf_Die die;
  FOR_EACH_CHILD(die, record) {
    const char *method = dwarf_formstring(dwarf_attr(&die, DW_AT_linkage_name, &attribute));
    if (method && starts_with(method, "_ZN") &&
        strncmp(method + 3 + (method[3] == 'K'), mangled + nested,
                strlen(mangled + nested) - nested) == 0)
      return true;
  }
  return false;
}

/* Looks in `scope` for the definition of a record with a name such as "outer::Inner<int>". */
static bool find_in(Dwarf_Die *scope, const char *name, const char *mangled, Dwarf_Die *result) {
  Dwarf_Die die;
  FOR_EACH_CHILD(die, scope) {
    int tag = dwarf_tag(&die);
    if (!is_record(tag) && tag != DW_TAG_namespace) continue;
    const char *own = name_of(&die);
    if (!*own) own = "(anonymous namespace)";
    size_t stem = strcspn(own, "<");
    if (strncmp(name, own, stem) != 0) continue;
    const char *rest = starts_with(name, own) ? name + strlen(own) : "?";
    if (starts_with(rest, "::") && find_in(&die, rest + 2, mangled, result)) return true;
    if (!is_record(tag) || dwarf_hasattr(&die, DW_AT_declaration)) continue;
    if (!*rest || (mangled && own[stem] && has_methods_of(&die, mangled))) {
      *result = die;
      return true;
    }
  }
  return false;
}

/* Files may use one name for different types; those that differ in size give it away. */
static const type_layout *record_named(const char *name, const char *mangled) {
  const type_layout *found = NULL;
  size_t nmodules = 0;
  bspi_modules(&nmodules);
  for (size_t m = 0; m < nmodules; m++) {
    Dwarf_Die top, die;
    for (Dwarf_CU *cursor = NULL; bspi_next_unit(m, &cursor, &top);) {
      if (!find_in(&top, name, mangled, &die)) continue;
      if (found && found->size != (size_t)dwarf_bytesize(&die)) return NULL;
      if (!found) found = convert(&die);
    }
  }
  return found;
}

const type_layout *bspi_class_named(const char *mangled) {
  size_t known = *bspi_lookup(&classes, mangled, 0);
  if (known) return known == 1 ? NULL : (const void *)as_address(known);
  int status = 0;
  /* A star marks a class that is local to its file. */
  char *name =
      __cxa_demangle ? __cxa_demangle(mangled + (*mangled == '*'), NULL, NULL, &status) : NULL;
  const type_layout *type = name ? record_named(name, mangled) : NULL;
  free(name);
  *bspi_lookup(&classes, mangled, 0) = type ? (uintptr_t)type : 1;
  return type;
}

static const type_layout *template_argument(Dwarf_Die *record, int index) {
  Dwarf_Die die;
  FOR_EACH_CHILD(die, record) {
    if (dwarf_tag(&die) == DW_TAG_template_type_parameter && index-- == 0)
      return bspi_type_of(&die);
  }
  return &unknown;
}

static bool find_function(Dwarf_Die *scope, Dwarf_Addr address, Dwarf_Die *result) {
  Dwarf_Die die;
  FOR_EACH_CHILD(die, scope) {
    if (dwarf_tag(&die) == DW_TAG_namespace && find_function(&die, address, result)) return true;
    if (dwarf_tag(&die) == DW_TAG_subprogram && dwarf_haspc(&die, address) > 0) {
      *result = die;
      return true;
    }
  }
  return false;
}

/* A manager is a member of a class whose last template argument is the functor. */
static const type_layout *functor_managed_by(Dwarf_Die function) {
  Dwarf_Die other, *scopes = NULL;
  if (follow(&function, DW_AT_abstract_origin, &other)) function = other;
  if (follow(&function, DW_AT_specification, &other)) function = other;
  const type_layout *type = &unknown;
  if (dwarf_getscopes_die(&function, &scopes) > 1)
    type = template_argument(&scopes[1], starts_with(name_of(&scopes[1]), "_Function_handler<"));
  free(scopes);
  return type;
}

const type_layout *bspi_functor_of(const char *manager) {
  uintptr_t known = *bspi_lookup(&functors, manager, 0);
  size_t nmodules = 0;
  const program_module *modules = bspi_modules(&nmodules);
  for (size_t m = 0; m < nmodules && !known; m++) {
    Dwarf_Die top, die;
    for (Dwarf_CU *cursor = NULL; !known && bspi_next_unit(m, &cursor, &top);)
      if (find_function(&top, (uintptr_t)manager - modules[m].bias, &die))
        known = (uintptr_t)functor_managed_by(die);
  }
  if (!known) known = (uintptr_t)&unknown;
  *bspi_lookup(&functors, manager, 0) = known;
  const type_layout *type = (const void *)as_address(known);
  return type->size ? type : NULL;
}

static void add_member(type_layout *record, size_t offset, const type_layout *type) {
  if (record->nmembers) {
    const member_layout *last = &record->members[record->nmembers - 1];
    if (offset < last->offset + last->type->size) record->divisible = false;
  }
  record->members = bspi_reallocate(record->members, record->nmembers + 1, sizeof(member_layout));
  record->members[record->nmembers++] = (member_layout){offset, type};
  record->alignment = larger(record->alignment, type->alignment);
  record->plain &= type->plain;
  record->open_ended = type->open_ended;
  if (!type->size) record->divisible = false;
}

/* What libstdc++ hides from DWARF: values in raw storage, and behind the links of a node. */
static void apply_library_knowledge(type_layout *type, Dwarf_Die *die) {
  static const struct {
    const char *container, *links;
    int value_argument;
  } containers[] = {{"_Rb_tree<", "_Rb_tree_node_base", 1},
                    {"_Hashtable<", "_Hash_node_base", 1},
                    {"_List_base<", "_List_node_base", 0},
                    {"_Fwd_list_base<", "_Fwd_list_node_base", 0}};
  const char *name = name_of(die);
  for (size_t i = 0; i < sizeof containers / sizeof *containers; i++) {
    if (strcmp(name, containers[i].links) == 0) type->node_links = true;
    if (starts_with(name, containers[i].container))
      type->node_value = template_argument(die, containers[i].value_argument);
  }
  if (starts_with(name, "__aligned_buffer<") || starts_with(name, "__aligned_membuf<"))
    add_member(type, 0, template_argument(die, 0));
  type->callable = strcmp(name, "_Function_base") == 0;
  if (strchr(name, '<')) type->divisible = false;
  if (strcmp(name, "_IO_FILE") == 0) type->kind = TYPE_OPAQUE, type->plain = false;
}

static void convert_record(type_layout *type, Dwarf_Die *record) {
  type->kind = TYPE_RECORD;
  type->plain = type->divisible = true;
  Dwarf_Die die;
  FOR_EACH_CHILD(die, record) {
    int tag = dwarf_tag(&die);
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
        dwarf_hasattr(&die, DW_AT_declaration))
      continue;
    size_t offset = 0;
    if (dwarf_hasattr(&die, DW_AT_bit_size)) {
      type->divisible = false;
    } else if (dwarf_hasattr(&die, DW_AT_data_member_location) &&
               !number(&die, DW_AT_data_member_location, &offset)) {
      add_member(type, 0, &unknown); /* a virtual base, whose place varies */
    } else {
      const type_layout *member = bspi_type_of(&die);
      if (starts_with(name_of(&die), "_vptr") || (tag == DW_TAG_inheritance && member->polymorphic))
        type->polymorphic = true;
      add_member(type, offset, member);
    }
  }
  apply_library_knowledge(type, record);
}

/* GNU Fortran's allocatable array: the address of the elements, four numbers, and three more for
 * each dimension. */
static void convert_descriptor(type_layout *type, Dwarf_Die *array) {
  described_type *elements = bspi_allocate(1, sizeof *elements);
  *elements = (described_type){code_pointer.type, *array};
  *type = (type_layout){TYPE_RECORD, .size = 5 * WORD};
  add_member(type, 0, &elements->type);
  Dwarf_Die die;
  FOR_EACH_CHILD(die, array) type->size += 3 * WORD;
}

static void convert_array(type_layout *type, Dwarf_Die *die) {
  type->kind = TYPE_ARRAY;
  type->element = bspi_type_of(die);
  type->alignment = type->element->alignment;
  type->plain = type->element->plain;
  type->mpi_handle = type->element->mpi_handle;
  type->open_ended = !type->size;
  if (!type->element->size)
    *type = (type_layout){.kind = TYPE_OPAQUE};
  else if (dwarf_hasattr(die, DW_AT_data_location))
    convert_descriptor(type, die);
}

static const type_layout *convert_new(Dwarf_Die *die) {
  int tag = dwarf_tag(die);
  Dwarf_Die other;
  if (follow(die, DW_AT_signature, &other)) return convert(&other);
  if (is_record(tag) && dwarf_hasattr(die, DW_AT_declaration)) {
    if (strcmp(name_of(die), "BSP_program") == 0) return &bsp_program;
    const type_layout *definition = record_named(name_of(die), NULL);
    return definition ? definition : &unknown;
  }
  bool alias = tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
               tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
  bool handle = alias && starts_with(name_of(die), "MPI_") &&
                !strstr("MPI_Aint MPI_Offset MPI_Count MPI_Fint", name_of(die));
  if (alias && !handle) return bspi_type_of(die);

  described_type *described = bspi_allocate(1, sizeof *described);
  described->die = *die;
  type_layout *type = &described->type;
  if (dwarf_aggregate_size(die, &type->size) != 0) type->size = 0;
  if (handle) {
    type->mpi_handle = true;
  } else if (is_record(tag)) {
    convert_record(type, die);
  } else if (tag == DW_TAG_array_type) {
    convert_array(type, die);
  } else if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
             tag == DW_TAG_rvalue_reference_type) {
    *type = code_pointer.type;
  } else if (tag == DW_TAG_ptr_to_member_type) {
    bool method = follow(die, DW_AT_type, &other) && dwarf_tag(&other) == DW_TAG_subroutine_type;
    *type = (type_layout){.kind = TYPE_ARRAY, .size = method ? 2 * WORD : WORD, .alignment = WORD};
    type->element = &code_pointer.type;
  } else if (tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type ||
             tag == DW_TAG_string_type) {
    type->kind = TYPE_PLAIN;
    type->plain = true;
    bool scalar = type->size <= 16 && !(type->size & (type->size - 1));
    bool pair =
        number(die, DW_AT_encoding, &type->alignment) && type->alignment == DW_ATE_complex_float;
    type->alignment = !scalar ? 1 : pair ? type->size / 2 : type->size;
  }
  number(die, DW_AT_alignment, &type->alignment);
  return type;
}

static const type_layout *convert(Dwarf_Die *die) {
  uintptr_t known = *bspi_lookup(&converted, die->addr, 0);
  if (!known) {
    known = (uintptr_t)convert_new(die);
    *bspi_lookup(&converted, die->addr, 0) = known;
  }
  return (const void *)as_address(known);
}

const type_layout *bspi_pointee(const type_layout *pointer) {
  Dwarf_Die die = ((const described_type *)pointer)->die;
  uintptr_t known = *bspi_lookup(&converted, pointer, 1);
  if (!known) {
    known = (uintptr_t)(die.addr ? bspi_type_of(&die) : &unknown);
    *bspi_lookup(&converted, pointer, 1) = known;
  }
  const type_layout *type = (const void *)as_address(known);
  return type->size ? type : NULL;
}
