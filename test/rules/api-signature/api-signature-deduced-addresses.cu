// A CUdeviceptr is an integer also where a template has lost the name of its type.
// RUN: %fixture --compile-only
#include <cuda.h>
#include <vector>

// CHECK: std::vector<waveliftDeviceptr_t>
void clear(const std::vector<CUdeviceptr> &buffers) {
  auto first = buffers.front();
  cuMemsetD8(first + 4, 0, 4);
}
