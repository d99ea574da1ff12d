/* What a reduction does with two operands. */
#ifndef BSP_COLLECTIVES_OPERATORS_H
#define BSP_COLLECTIVES_OPERATORS_H

#include "bsp/call.h"

#include <bspx.h>
#include <stdbool.h>

typedef void oxford_operator(void *result, void *left, void *right, int *nbytes);

typedef struct {
  bspx_operator *combine; /* NULL where `oxford` takes the operand as one element */
  oxford_operator *oxford;
  size_t element_bytes;
  uint8_t type, op; /* 0 for the user's operator. Only for ours may the result be an operand. */
} reducer;

enum { OPERATOR_COUNT = BSPX_BIT_XOR - BSPX_SUM + 1 };

typedef struct {
  const char *name;
  size_t size;
  bspx_operator *kernels[OPERATOR_COUNT]; /* NULL where the operator does not apply */
  const void *identities;
} element_type;

extern HIDDEN const element_type bspi_types[];

static inline bool is_type(bspx_type type) { return type >= BSPX_CHAR && type <= BSPX_DOUBLE; }
static inline bool is_operator(bspx_op op) { return op >= BSPX_SUM && op <= BSPX_BIT_XOR; }
_Noreturn void bspi_fail_reducer(bspx_type type, bspx_op op);

static inline reducer reducer_for(bspx_type type, bspx_op op) {
  if (!is_type(type) || !is_operator(op) || !bspi_types[type].kernels[op - BSPX_SUM])
    bspi_fail_reducer(type, op);
  return (reducer){bspi_types[type].kernels[op - BSPX_SUM], NULL, bspi_types[type].size,
                   (uint8_t)type, (uint8_t)op};
}

/* For our own operators. */
void bspi_write_identity(const reducer *how, char *target, size_t count);

const char *bspi_operator_name(int op);

#endif
