// RUN: %fixture
// Runtime names in macro bodies, in nested macro arguments and behind aliases.
// Some of those names are themselves macros in the toolkit headers.
#include <cstdio>
#include <cuda_runtime.h>

#define ALLOCATE cudaMalloc
#define QUEUE_FLAGS cudaStreamNonBlocking
#define APPLY(fn, ...) fn(__VA_ARGS__)
#define COUNT_FAILURE(expr) (failures += (expr) != cudaSuccess)

__global__ void store(int *out, int value) { *out = value; }

int main() {
  int failures = 0, result = 0, *dev;
  cudaStream_t queue;
  cudaEvent_t done;
  COUNT_FAILURE(ALLOCATE(&dev, sizeof(int)));
  COUNT_FAILURE(APPLY(cudaStreamCreateWithFlags, &queue, QUEUE_FLAGS));
  COUNT_FAILURE(APPLY(cudaEventCreateWithFlags, &done, cudaEventDisableTiming));
  store<<<1, 1, 0, queue>>>(dev, 73);
  COUNT_FAILURE(APPLY(cudaEventRecord, done, queue));
  COUNT_FAILURE(APPLY(cudaEventSynchronize, done));
  COUNT_FAILURE(APPLY(cudaMemcpy, &result, dev, sizeof(int), cudaMemcpyDeviceToHost));
  COUNT_FAILURE(cudaFree(dev));
  if (failures != 0 || result != 73) {
    std::printf("%d calls failed, result %d, want 73\n", failures, result);
    return 1;
  }
  std::puts("PASS");
  return 0;
}

// CHECK: #define ALLOCATE hipMalloc
// CHECK: APPLY(hipEventCreateWithFlags, &done, hipEventDisableTiming)
