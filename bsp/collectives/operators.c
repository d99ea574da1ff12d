#ifndef __clang__
#pragma GCC optimize("tree-vectorize", "vect-cost-model=dynamic")
#define INDEPENDENT _Pragma("GCC ivdep")
#else
#define INDEPENDENT
#endif

#include "bsp/collectives/operators.h"

#include "support/fail.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
/* clang-format off */
#define KERNEL(name, type, expression)                                                             \
  static void name(void *result, const void *left, const void *right, size_t count) {              \
    INDEPENDENT for (size_t i = 0; i < count; i++) {                                               \
      type a = ((const type *)left)[i], b = ((const type *)right)[i];                              \
      ((type *)result)[i] = (type)(expression);                                                    \
    }                                                                                              \
  }

/* `wide` keeps small integers from being promoted to int, which could overflow. */
#define ARITHMETIC(name, type, wide)                                                               \
  KERNEL(sum_##name, type, a + b)                                                                  \
  KERNEL(product_##name, type, (wide)a * b)                                                        \
  KERNEL(and_##name, type, ((a != 0) & (b != 0)) ? (type)1 : (type)0)                              \
  KERNEL(or_##name, type, ((a != 0) | (b != 0)) ? (type)1 : (type)0)
#define ORDER(name, type)                                                                          \
  KERNEL(min_##name, type, b < a ? b : a)                                                          \
  KERNEL(max_##name, type, b > a ? b : a)

/* Signed integers share all but their order with unsigned ones, and so wrap around. */
#define INTEGERS(bits, wide)                                                                       \
  ARITHMETIC(u##bits, uint##bits##_t, wide)                                                        \
  ORDER(u##bits, uint##bits##_t)                                                                   \
  ORDER(i##bits, int##bits##_t)                                                                    \
  KERNEL(bit_and_u##bits, uint##bits##_t, a & b)                                                   \
  KERNEL(bit_or_u##bits, uint##bits##_t, a | b)                                                    \
  KERNEL(bit_xor_u##bits, uint##bits##_t, a ^ b)

INTEGERS(8, unsigned)
INTEGERS(16, unsigned)
INTEGERS(32, unsigned)
INTEGERS(64, uint64_t)
ARITHMETIC(float, float, float)
ARITHMETIC(double, double, double)
ORDER(float, float)
ORDER(double, double)
ORDER(char, char)

#define INTEGER_TYPE(name, type, order, bits, least, greatest)                                     \
  [name] = {#name, sizeof(type),                                                                   \
            {sum_u##bits, product_u##bits, min_##order, max_##order, and_u##bits, or_u##bits,      \
             bit_and_u##bits, bit_or_u##bits, bit_xor_u##bits},                                    \
            (const type[]){0, 1, greatest, least, 1, 0, (type)-1, 0, 0}}
#define REAL_TYPE(name, type)                                                                      \
  [name] = {#name, sizeof(type),                                                                   \
            {sum_##type, product_##type, min_##type, max_##type, and_##type, or_##type},           \
            (const type[]){0, 1, INFINITY, -INFINITY, 1, 0}}
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

const element_type bspi_types[] = {INTEGER_TYPE(BSPX_CHAR, char, char, 8, CHAR_MIN, CHAR_MAX),
                                   INTEGER_TYPE(BSPX_INT8, int8_t, i8, 8, INT8_MIN, INT8_MAX),
                                   INTEGER_TYPE(BSPX_UINT8, uint8_t, u8, 8, 0, UINT8_MAX),
                                   INTEGER_TYPE(BSPX_INT16, int16_t, i16, 16, INT16_MIN, INT16_MAX),
                                   INTEGER_TYPE(BSPX_UINT16, uint16_t, u16, 16, 0, UINT16_MAX),
                                   INTEGER_TYPE(BSPX_INT32, int32_t, i32, 32, INT32_MIN, INT32_MAX),
                                   INTEGER_TYPE(BSPX_UINT32, uint32_t, u32, 32, 0, UINT32_MAX),
                                   INTEGER_TYPE(BSPX_INT64, int64_t, i64, 64, INT64_MIN, INT64_MAX),
                                   INTEGER_TYPE(BSPX_UINT64, uint64_t, u64, 64, 0, UINT64_MAX),
                                   REAL_TYPE(BSPX_FLOAT, float),
                                   REAL_TYPE(BSPX_DOUBLE, double)};

const char *bspi_operator_name(int op) {
  static const char *const NAMES[OPERATOR_COUNT] = {"BSPX_SUM",     "BSPX_PRODUCT", "BSPX_MIN",
                                                    "BSPX_MAX",     "BSPX_AND",     "BSPX_OR",
                                                    "BSPX_BIT_AND", "BSPX_BIT_OR",  "BSPX_BIT_XOR"};
  return NAMES[op - BSPX_SUM];
}

void bspi_fail_reducer(bspx_type type, bspx_op op) {
  if (!is_type(type))
    bspi_fail("the type %d is unknown. Pass BSPX_CHAR, BSPX_INT8 to BSPX_UINT64, BSPX_FLOAT or "
              "BSPX_DOUBLE, and then the operator.",
              (int)type);
  if (!is_operator(op))
    bspi_fail("the operator %d is unknown. Pass BSPX_SUM, BSPX_PRODUCT, BSPX_MIN, BSPX_MAX, "
              "BSPX_AND, BSPX_OR, BSPX_BIT_AND, BSPX_BIT_OR or BSPX_BIT_XOR.",
              (int)op);
  bspi_fail("%s does not apply to %s. Pass an integer type.", bspi_operator_name((int)op),
            bspi_types[type].name);
}

void bspi_write_identity(const reducer *how, char *target, size_t count) {
  size_t size = how->element_bytes;
  const char *identity =
      (const char *)bspi_types[how->type].identities + (size_t)(how->op - BSPX_SUM) * size;
  if (!count) return;
  if (how->op == BSPX_SUM) {
    memset(target, 0, count * size);
    return;
  }
  memcpy(target, identity, size);
  for (size_t done = 1; done < count; done *= 2)
    memcpy(target + done * size, target, (done < count - done ? done : count - done) * size);
}
