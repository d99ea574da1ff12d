/* What a reduction does with two operands. */
#ifndef BSP_COLLECTIVES_OPERATORS_H
#define BSP_COLLECTIVES_OPERATORS_H

#include <bspx.h>

typedef void oxford_operator(void *result, void *left, void *right, int *nbytes);

typedef struct {
  bspx_operator *combine; /* NULL where `oxford` takes the operand as one element */
  oxford_operator *oxford;
  size_t element_bytes;
  uint8_t type, op; /* 0 for the user's operator. Only for ours may the result be an operand. */
} reducer;

/* Ends the job unless the operator applies to the type. */
reducer bspi_reducer(bspx_type type, bspx_op op);
/* For our own operators. */
void bspi_write_identity(const reducer *how, char *target, size_t count);

/* Both take valid values only. */
const char *bspi_type_name(int type);
const char *bspi_operator_name(int op);

#endif
