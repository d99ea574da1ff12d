/* For C and C++. A failure on any process ends the job and names the line. */
#ifndef TESTS_PORTING_EXPECT_H
#define TESTS_PORTING_EXPECT_H

#define EXPECT(condition)                                                                          \
  ((condition) ? (void)0 : bsp_abort("%s:%d: expected %s\n", __FILE__, __LINE__, #condition))

#endif
