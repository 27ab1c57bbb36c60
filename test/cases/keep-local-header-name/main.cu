// RUN: %fixture
// An include of the program's own header keeps its path, even when the file is
// called the same as a toolkit header.
#include <cstdio>

#include "support/cuda_runtime.h"

__global__ void store(int *out) { *out = 311; }

int main() {
  DeviceInt cell;
  store<<<1, 1>>>(cell.address);
  const int result = cell.read();
  if (result != 311) {
    std::printf("result %d, want 311\n", result);
    return 1;
  }
  std::puts("PASS");
  return 0;
}

// CHECK: #include "support/cuda_runtime.h"
// CHECK: #define SUPPORT_RUNTIME_H
// CHECK: #include <hip/hip_runtime.h>
