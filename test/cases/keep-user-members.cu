// RUN: %fixture
// Members and scoped enumerators of the program's own types keep their names,
// even when they are spelled exactly like runtime names.
#include <cstdio>
#include <cuda_runtime.h>

struct CallCounts {
  int cudaMalloc = 0;
  int hipMalloc = 0;
};

enum class LogTag { cudaMemcpy = 1, hipMemcpy = 2 };

__global__ void store(int *out, int value) { *out = value; }

int main() {
  CallCounts counts;
  int result = 0, *dev;
  if (cudaMalloc(&dev, sizeof(int)) == cudaSuccess) ++counts.cudaMalloc;
  store<<<1, 1>>>(dev, static_cast<int>(LogTag::cudaMemcpy));
  cudaMemcpy(&result, dev, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dev);
  if (counts.cudaMalloc != 1 || counts.hipMalloc != 0 || result != 1) {
    std::printf("counts %d and %d, tag %d; want 1 and 0, tag 1\n", counts.cudaMalloc,
                counts.hipMalloc, result);
    return 1;
  }
  std::puts("PASS");
  return 0;
}

// CHECK: int cudaMalloc = 0;
// CHECK: if (hipMalloc(&dev, sizeof(int)) == hipSuccess) ++counts.cudaMalloc;
// CHECK: LogTag::cudaMemcpy
