// Checks for the simulator's tests, which are HIP programs.
#pragma once
#include <hip/hip_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define EXPECT(condition) expect((condition), __LINE__, #condition)
#define OK(call) FAILS(call, hipSuccess)
#define FAILS(call, error) expectStatus((call), (error), __LINE__)

inline void expect(bool holds, int line, const char *text) {
  if (holds) return;
  printf("line %d: %s is false\n", line, text);
  exit(3);
}

inline void expectStatus(hipError_t got, hipError_t want, int line) {
  if (got == want) return;
  printf("line %d: got %s, want %s\n", line, hipGetErrorName(got), hipGetErrorName(want));
  exit(3);
}

template <class T> T *managed(size_t count, T fill = T()) {
  T *memory;
  OK(hipMallocManaged(&memory, count * sizeof(T)));
  for (size_t i = 0; i < count; i++) memory[i] = fill;
  return memory;
}

inline int hostWarpSize() {
  int size;
  OK(hipDeviceGetAttribute(&size, hipDeviceAttributeWarpSize, 0));
  return size;
}
