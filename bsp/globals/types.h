/* The program's variables and their types, as far as they say where pointers are. */
#ifndef BSP_GLOBALS_TYPES_H
#define BSP_GLOBALS_TYPES_H

#include "bsp/globals/image.h"

typedef enum { TYPE_OPAQUE, TYPE_PLAIN, TYPE_POINTER, TYPE_ARRAY, TYPE_RECORD } type_kind;

typedef struct type_layout type_layout;

typedef struct {
  size_t offset;
  const type_layout *type;
} member_layout;

struct type_layout {
  type_kind kind;
  size_t size, alignment;
  bool plain;       /* holds no pointer and nothing opaque */
  bool mpi_handle;  /* belongs to the rank that holds it */
  bool divisible;   /* a struct whose members can be carried one by one */
  bool open_ended;  /* an array with no bound, or a struct that ends in one */
  bool polymorphic; /* begins with a pointer to a virtual table */
  bool callable;    /* a std::function: two words for a functor or its address, then its manager */
  /* The standard lists, maps and sets point to a node's links; the value follows those. */
  bool node_links;
  const type_layout *node_value; /* of such a container */
  const type_layout *element;    /* of an array */
  member_layout *members;
  size_t nmembers;
};

typedef struct {
  address_range span;
  const char *name;
  const type_layout *type; /* NULL if only the symbol table knows the variable */
  const char *guard; /* the word that says whether a C++ static has been constructed, or NULL */
} global_variable;

typedef struct {
  global_variable *variables; /* sorted by address */
  size_t count;
  bool described; /* some code of the program in this module has debug information */
} variable_list;

/* Read once, and kept. */
const variable_list *bspi_variables_of(size_t module);

/* What a pointer of this type points to; NULL for void and for functions. */
const type_layout *bspi_pointee(const type_layout *pointer);

/* The class with this mangled name, or NULL. */
const type_layout *bspi_class_named(const char *mangled);

/* The type of the functor that a std::function with this manager holds, or NULL. */
const type_layout *bspi_functor_of(const char *manager);

#endif
