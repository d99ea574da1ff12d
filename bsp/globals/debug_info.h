/* What variables.c and types.c share. */
#ifndef BSP_GLOBALS_DEBUG_INFO_H
#define BSP_GLOBALS_DEBUG_INFO_H

#include "bsp/globals/types.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#define FOR_EACH_CHILD(child, parent)                                                              \
  for (int child##_status = dwarf_child(parent, &(child)); child##_status == 0;                    \
       child##_status = dwarf_siblingof(&(child), &(child)))

/* Steps through the units of a module's debug information, from a `*cursor` of NULL. */
bool bspi_next_unit(size_t module, Dwarf_CU **cursor, Dwarf_Die *top);

/* The type of a variable, a member or a template parameter. */
const type_layout *bspi_type_of(Dwarf_Die *die);

static inline const char *name_of(Dwarf_Die *die) {
  const char *name = dwarf_diename(die);
  return name ? name : "";
}

static inline bool is_record(int tag) {
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

#endif
