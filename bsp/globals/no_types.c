/* Takes the place of variables.c and types.c in a build without elfutils, where every program
 * looks stripped. */
#include "bsp/globals/types.h"

const variable_list *bspi_variables_of(size_t module) {
  static const variable_list none;
  (void)module;
  return &none;
}

const type_layout *bspi_pointee(const type_layout *pointer) {
  (void)pointer;
  return NULL;
}

const type_layout *bspi_class_named(const char *mangled) {
  (void)mangled;
  return NULL;
}

const type_layout *bspi_functor_of(const char *manager) {
  (void)manager;
  return NULL;
}
