// RUN: %fixture
// Launches split across macros: the kernel, the configuration and the arguments
// each come from a different place, and one launch has no arguments.
#include <cstdio>
#include <cuda_runtime.h>

#define RUN(kernel, threads, ...) kernel<<<1, threads>>>(__VA_ARGS__)
#define ONE_THREAD <<<1, 1>>>
#define SHAPE 2, 3

__device__ int total;

__global__ void reset() { total = 0; }

template <typename T, int Factor>
__global__ void accumulate(T value) { atomicAdd(&total, value * Factor); }

int main() {
  RUN(reset, 1);
  RUN((accumulate<int, 10>), 4, 2);
  accumulate<int, 100> ONE_THREAD(3);
  accumulate<int, 1><<<SHAPE>>>(1);
  int result = 0;
  cudaMemcpyFromSymbol(&result, total, sizeof result);
  if (result != 80 + 300 + 6) {
    std::printf("total %d, want 386\n", result);
    return 1;
  }
  std::puts("PASS");
  return 0;
}

// CHECK: #define RUN(kernel, threads, ...) kernel<<<1, threads>>>(__VA_ARGS__)
