#ifndef TESTS_PROBE_UNITS_H
#define TESTS_PROBE_UNITS_H

#include <check.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define assert_close(found, expected) ck_assert_double_eq_tol((found) / (expected), 1, 1e-6)

TCase *parameter_file_cases(void);

#endif
