// RUN: %fixture --style=both
#include <cuda.h>
#include <cuda_runtime.h>
#include <cstdio>

// The user's own names stay, in parsed code and in skipped code alike.
namespace own {
inline int cudaFree(int n) { return n + 1; }
inline int twice(int n) { return cudaFree(cudaFree(n)); }
}  // namespace own
// CHECK: inline int cudaFree(int n)
// CHECK: return cudaFree(cudaFree(n));

namespace cub {
inline int Sum(int n) { return n; }
}  // namespace cub
#define LABEL(name) #name
inline int length() { return cub::Sum(sizeof LABEL(cudaFree)); }
// CHECK: namespace cub {
// CHECK: cub::Sum(sizeof LABEL(cudaFree))

struct cuComplex { float r, i; };
// CHECK: struct cuComplex { float r, i; };

auto wait(cudaStream_t queue) -> cudaError_t {
  cudaError cudaError = ::cudaStreamSynchronize(queue);
  return cudaError;
}
// CHECK: auto wait(hipStream_t queue) -> hipError_t {
// CHECK-NEXT: hipError_t cudaError = ::hipStreamSynchronize(queue);
// CHECK-NEXT: return cudaError;

#ifdef NEVER_SET
struct Timer {
  cudaEvent_t cudaEventRecord;
  void start();
};
void Timer::start() { cudaEventCreate(&cudaEventRecord); }
void record(cudaEvent_t event) { cudaEventRecord(event); }
#endif
// CHECK: hipEvent_t cudaEventRecord;
// CHECK: { hipEventCreate(&cudaEventRecord); }
// CHECK-NEXT: { hipEventRecord(event); }

// Code that is kept from HIP is left alone.
#ifndef __HIP_PLATFORM_AMD__
inline void reset() { cudaCtxResetPersistingL2Cache(); cudaDeviceSynchronize(); }
#endif
// CHECK: { cudaCtxResetPersistingL2Cache(); cudaDeviceSynchronize(); }

// A prefix that passes through other macros, and one that is never used.
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define VENDOR cuda
#define COPY(to, from, size, way) cudaMemcpy(to, from, size, cudaMemcpy##way)
#define UNUSED(name) cuda##name
// CHECK: #define VENDOR hip
// CHECK-NEXT: hipMemcpy(to, from, size, hipMemcpy##way)
// CHECK-NEXT: #define UNUSED(name) hip##name

// A macro that also makes the user's names stays, and its CUDA names are mapped.
inline cudaError_t cudaWarmUp() { return cudaSuccess; }
#define CALL(name) cuda##name()
// CHECK: #define cudaGetLastError hipGetLastError
// CHECK-NEXT: #define CALL(name) cuda##name()

// So does an argument that is part of a name which others spell out.
#define TRACE(call) cudaError_t traced_##call() { return call(); }
TRACE(cudaPeekAtLastError)
// CHECK: #define cudaPeekAtLastError hipPeekAtLastError
// CHECK: TRACE(cudaPeekAtLastError)

__global__ void store(int *out) { *out = 5; }

int main() {
  int *dev, result = 0;
  bool ok = JOIN(VENDOR, Malloc)(&dev, sizeof(int)) == cudaSuccess;
  store<<<1, 1>>>(dev);
  ok &= wait(nullptr) == cudaSuccess && CALL(WarmUp) == CALL(GetLastError);
  ok &= COPY(&result, dev, sizeof(int), DeviceToHost) == traced_cudaPeekAtLastError();
  ok &= cudaFree(dev) == cudaSuccess;
  std::puts(ok && own::twice(result) == 7 && length() == 9 && cuComplex{1, 2}.i == 2 ? "PASS" : "FAIL");
}
// CHECK: ok &= hipFree(dev) == hipSuccess;
// DUAL: ok &= cudaFree(dev) == cudaSuccess;
