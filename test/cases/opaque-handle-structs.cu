// The structs behind stream and event handles, forward-declared by the program
// and owned through smart pointers. The error type is named by its enum tag.
// REQUIRES: rocm
// RUN: %fixture
// CHECK: struct ihipStream_t;
// CHECK: const enum hipError_t status
struct CUstream_st;
struct CUevent_st;

#include <cstdio>
#include <cuda_runtime.h>
#include <memory>

struct Release {
  void operator()(CUstream_st *stream) const { cudaStreamDestroy(stream); }
  void operator()(CUevent_st *event) const { cudaEventDestroy(event); }
};

__global__ void store(int *out) { *out = 88; }

int main() {
  cudaStream_t rawStream = nullptr;
  cudaEvent_t rawEvent = nullptr;
  cudaStreamCreate(&rawStream);
  cudaEventCreate(&rawEvent);
  std::unique_ptr<CUstream_st, Release> stream(rawStream);
  std::unique_ptr<CUevent_st, Release> event(rawEvent);

  int result = 0, *dev;
  cudaMalloc(&dev, sizeof(int));
  store<<<1, 1, 0, stream.get()>>>(dev);
  cudaEventRecord(event.get(), stream.get());
  const enum cudaError status = cudaEventSynchronize(event.get());
  cudaMemcpy(&result, dev, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dev);
  if (status != cudaSuccess || result != 88) {
    std::printf("status %d, result %d, want 88\n", int(status), result);
    return 1;
  }
  std::puts("PASS");
  return 0;
}
