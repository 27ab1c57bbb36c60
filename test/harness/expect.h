// Checks of values that let the program go on, so that its statuses can be
// tested where no kernel runs.
#pragma once
#include <cstdio>

static int wrongValues;
#define EXPECT(condition)                                                      \
  (void)((condition) ||                                                        \
         (printf("wrong value at line %d\n", __LINE__), ++wrongValues))
static int verdict() { return wrongValues || puts("PASS") < 0; }
