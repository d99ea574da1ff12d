/* Reductions and scans against a sequential loop. */
#include "common.h"

#include <limits.h>
#include <math.h>

/* x -> scale * x + shift. Composing these is associative, and does not commute. */
typedef struct {
  uint32_t scale, shift;
} map;

static size_t maps_in_element;

static void compose_maps(map *result, const map *left, const map *right, size_t count) {
  for (size_t i = 0; i < count; i++)
    result[i] =
        (map){left[i].scale * right[i].scale, left[i].shift * right[i].scale + right[i].shift};
}

static void compose(void *result, const void *left, const void *right, size_t count) {
  EXPECT(result != left && result != right);
  EXPECT(((uintptr_t)result | (uintptr_t)left | (uintptr_t)right) % sizeof(map) == 0);
  compose_maps(result, left, right, count * maps_in_element);
}

static void compose_for_oxford(map *result, map *left, map *right, int *nbytes) {
  EXPECT((size_t)*nbytes == maps_in_element * sizeof(map));
  compose(result, left, right, 1);
}

static map *operand_of(int pid, size_t count) {
  map *maps = fill(allocate(count * sizeof(map)), count * sizeof(map), pid);
  for (size_t i = 0; i < count; i++) maps[i].scale |= 1;
  return maps;
}

/* Of processes 0 to `end` - 1. */
static map *composition(int end, size_t count) {
  map *all = operand_of(0, count);
  for (int pid = 1; pid < end; pid++) {
    map *next = operand_of(pid, count);
    compose_maps(all, all, next, count);
    free(next);
  }
  return all;
}

enum { ALL = -1, PREFIX = -2, EXCLUSIVE = -3, FOLD = -4, OXFORD_PREFIX = -5 };

/* `call` is one of those, or a root. */
static void reduce_maps(int call, size_t count, bool in_place, const map *expected) {
  size_t size = maps_in_element * sizeof(map), nbytes = count * size;
  map *src = operand_of(bsp_pid(), count * maps_in_element), *apart = allocate(nbytes);
  map *dst = in_place ? src : apart;
  switch (call) {
  case ALL: bspx_allreduce_with(src, dst, count, size, compose); break;
  case PREFIX: bspx_scan_with(src, dst, count, size, compose); break;
  case EXCLUSIVE: bspx_exscan_with(src, dst, count, size, compose); break;
  case FOLD: bsp_fold(compose_for_oxford, src, dst, (int)nbytes); break;
  case OXFORD_PREFIX: bsp_scan(compose_for_oxford, src, dst, (int)nbytes); break;
  default: bspx_reduce_with(call, src, expected ? dst : NULL, count, size, compose);
  }
  EXPECT(expected ? !memcmp(dst, expected, nbytes) : is_unwritten(apart, nbytes));
  EXPECT(is_unwritten((char *)dst + nbytes, GUARD));
  free(src), free(apart);
}

/* As many small elements, and as one large one. */
void check_reductions(int first_root, size_t nbytes) {
  int s = bsp_pid();
  size_t maps = nbytes / sizeof(map);
  map *all = composition(bsp_nprocs(), maps), *prefix = composition(s + 1, maps);
  map *before = s ? composition(s, maps) : NULL;
  for (int whole = 0; whole < 2; whole++) {
    size_t count = whole ? 1 : maps;
    maps_in_element = whole ? maps : 1;
    for (int in_place = 0; in_place < 2; in_place++) {
      reduce_maps(whole && in_place ? FOLD : ALL, count, in_place, all);
      reduce_maps(whole && in_place ? OXFORD_PREFIX : PREFIX, count, in_place, prefix);
      reduce_maps(EXCLUSIVE, count, in_place, before);
    }
    for (int root = first_root; root < bsp_nprocs(); root++)
      reduce_maps(root, count, root % 2, s == root ? all : NULL);
  }
  free(all), free(prefix), free(before);
}

/* ---- The built-in operators ---- */

enum { COUNT = 37 }; /* whole vectors and a rest */

/* From -3 to 3, so that a product over nine processes is exact in a float. */
static int small_value(size_t i, int pid) { return (int)(noise(i, pid) % 7) - 3; }

static uint64_t apply_to_bits(bspx_op op, uint64_t a, uint64_t b) {
  return op == BSPX_BIT_AND ? a & b : op == BSPX_BIT_OR ? a | b : a ^ b;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define CHECK_TYPE(name, type, wide, code, last_op, least, greatest)                               \
  static type fold_##name(bspx_op op, size_t i, int end) {                                         \
    type a = op == BSPX_PRODUCT || op == BSPX_AND ? 1                                              \
             : op == BSPX_MIN                     ? greatest                                       \
             : op == BSPX_MAX                     ? least                                          \
             : op == BSPX_BIT_AND                 ? (type)-1                                       \
                                                  : 0;                                                             \
    for (int pid = 0; pid < end; pid++) {                                                          \
      type b = (type)small_value(i, pid);                                                          \
      if (op == BSPX_SUM) a = (type)((wide)a + (wide)b);                                           \
      if (op == BSPX_PRODUCT) a = (type)((wide)a * (wide)b);                                       \
      if (op == BSPX_MIN ? b < a : op == BSPX_MAX && b > a) a = b;                                 \
      if (op == BSPX_AND) a = (type)(a != 0 && b != 0);                                            \
      if (op == BSPX_OR) a = (type)(a != 0 || b != 0);                                             \
      if (op >= BSPX_BIT_AND) a = (type)apply_to_bits(op, (uint64_t)a, (uint64_t)b);               \
    }                                                                                              \
    return a;                                                                                      \
  }                                                                                                \
  static void check_##name(void) {                                                                 \
    int s = bsp_pid(), p = bsp_nprocs();                                                           \
    for (bspx_op op = BSPX_SUM; op <= last_op; op++) {                                             \
      type src[COUNT], all[COUNT], before[COUNT], at_root[COUNT];                                  \
      for (size_t i = 0; i < COUNT; i++) src[i] = (type)small_value(i, s);                         \
      bspx_allreduce(src, all, COUNT, code, op);                                                   \
      bspx_reduce((int)op % p, src, at_root, COUNT, code, op);                                     \
      bspx_exscan(src, before, COUNT, code, op);                                                   \
      bspx_scan(src, src, COUNT, code, op);                                                        \
      for (size_t i = 0; i < COUNT; i++) {                                                         \
        EXPECT(all[i] == fold_##name(op, i, p) && (s != (int)op % p || at_root[i] == all[i]));     \
        EXPECT(before[i] == fold_##name(op, i, s) && src[i] == fold_##name(op, i, s + 1));         \
      }                                                                                            \
    }                                                                                              \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

#define TYPES(X)                                                                                   \
  X(char, char, uint64_t, BSPX_CHAR, BSPX_BIT_XOR, CHAR_MIN, CHAR_MAX)                             \
  X(i8, int8_t, uint64_t, BSPX_INT8, BSPX_BIT_XOR, INT8_MIN, INT8_MAX)                             \
  X(u8, uint8_t, uint64_t, BSPX_UINT8, BSPX_BIT_XOR, 0, UINT8_MAX)                                 \
  X(i16, int16_t, uint64_t, BSPX_INT16, BSPX_BIT_XOR, INT16_MIN, INT16_MAX)                        \
  X(u16, uint16_t, uint64_t, BSPX_UINT16, BSPX_BIT_XOR, 0, UINT16_MAX)                             \
  X(int, int, uint64_t, BSPX_INT, BSPX_BIT_XOR, INT_MIN, INT_MAX)                                  \
  X(unsigned, unsigned, uint64_t, BSPX_UNSIGNED, BSPX_BIT_XOR, 0, UINT_MAX)                        \
  X(long, long, uint64_t, BSPX_LONG, BSPX_BIT_XOR, LONG_MIN, LONG_MAX)                             \
  X(size, size_t, uint64_t, BSPX_SIZE, BSPX_BIT_XOR, 0, SIZE_MAX)                                  \
  X(float, float, float, BSPX_FLOAT, BSPX_OR, -INFINITY, INFINITY)                                 \
  X(double, double, double, BSPX_DOUBLE, BSPX_OR, -INFINITY, INFINITY)
#define CALL_CHECK(name, ...) check_##name();

TYPES(CHECK_TYPE)

void check_operators(void) { TYPES(CALL_CHECK) }

/* Of such different sizes that any other bracketing gives other bits. */
static double ragged(size_t i, int pid) {
  return ldexp((double)noise(i, pid), (int)(noise(i, -pid) % 20)) * (noise(i, pid) % 3 ? 1 : -1);
}

uint64_t digest_of_float_sums(void) {
  static const size_t counts[] = {1, 16, 100, 3000, 40000};
  uint64_t digest = 0;
  for (size_t c = 0; c < LENGTH(counts); c++) {
    double *sums = allocate(counts[c] * sizeof *sums);
    for (size_t i = 0; i < counts[c]; i++) sums[i] = ragged(i, bsp_pid());
    bspx_allreduce(sums, sums, counts[c], BSPX_DOUBLE, BSPX_SUM);
    for (size_t i = 0; i < counts[c]; i++) {
      double sequential = 0;
      for (int pid = 0; pid < bsp_nprocs(); pid++) sequential += ragged(i, pid);
      EXPECT(bsp_nprocs() > 32 ? fabs(sums[i] - sequential) < 0x1p40 : sums[i] == sequential);
      uint64_t bits;
      memcpy(&bits, &sums[i], sizeof bits);
      digest = noise(digest ^ bits, 0);
    }
    free(sums);
  }
  EXPECT(bsp_constantI((int)digest) && bsp_constantI((int)(digest >> 32)));
  return digest;
}

void check_level1(void) {
  int s = bsp_pid(), p = bsp_nprocs(), value = s, all[p];
  bsp_bcast(p - 1, &value, &value, sizeof value);
  EXPECT(value == p - 1);
  bsp_gather(p / 2, &s, all, sizeof s);
  bsp_scatter(p / 2, all, &value, sizeof value);
  EXPECT(value == s);

  int sum = p * (p + 1) / 2, prefix = (s + 1) * (s + 2) / 2;
  float real = (float)s + 1;
  EXPECT(bsp_sumI(s + 1) == sum && bsp_sumI_prefix(s + 1) == prefix);
  EXPECT(bsp_sumR(real) == (float)sum && bsp_sumR_prefix(real) == (float)prefix);
  EXPECT(bsp_sumD(real) == sum && bsp_sumD_prefix(real) == prefix);
  EXPECT(bsp_productI(2) == 1 << p && bsp_productI_prefix(2) == 2 << s);
  EXPECT(bsp_productR(2) == ldexpf(1, p) && bsp_productR_prefix(2) == ldexpf(2, s));
  EXPECT(bsp_productD(2) == ldexp(1, p) && bsp_productD_prefix(2) == ldexp(2, s));
  EXPECT(bsp_minI(-s) == 1 - p && bsp_minI_prefix(-s) == -s);
  EXPECT(bsp_minR(-real) == (float)-p && bsp_minR_prefix(-real) == -real);
  EXPECT(bsp_minD(-real) == -p && bsp_minD_prefix(-real) == -real);
  EXPECT(bsp_maxI(s) == p - 1 && bsp_maxI_prefix(s) == s);
  EXPECT(bsp_maxR(real) == (float)p && bsp_maxR_prefix(real) == real);
  EXPECT(bsp_maxD(real) == p && bsp_maxD_prefix(real) == real);
  EXPECT(bsp_all(s + 2) == 1 && bsp_all(s != p - 1) == 0 && bsp_all_prefix(s < 2) == (s < 2));
  EXPECT(bsp_any(0) == 0 && bsp_any(s == p - 1) == 1 && bsp_any_prefix(s == 2) == (s >= 2));
  EXPECT(bsp_constantI(INT_MIN) && bsp_constantI(s) == (p == 1));
  EXPECT(bsp_sortI(-s) == s + 1 - p && bsp_sortC((char)(p - s)) == s + 1);
  EXPECT(bsp_sortR(-real) == (float)(s - p) && bsp_sortD(-real) == s - p);
}
