// RUN: %fixture
// The toolkit's device-side standard library, used for limits and a type trait
// inside a kernel template.
#include <climits>
#include <cstdio>
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <cuda_runtime.h>

template <typename T>
__global__ void extreme(long long *out) {
  using Limits = cuda::std::numeric_limits<T>;
  *out = cuda::std::is_signed_v<T> ? Limits::lowest() : Limits::max();
}

int main() {
  long long got[2] = {}, *dev;
  cudaMalloc(&dev, sizeof got);
  extreme<short><<<1, 1>>>(dev);
  extreme<unsigned><<<1, 1>>>(dev + 1);
  cudaMemcpy(got, dev, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  if (got[0] != SHRT_MIN || got[1] != UINT_MAX) {
    std::printf("got %lld and %lld, want %d and %u\n", got[0], got[1], SHRT_MIN, UINT_MAX);
    return 1;
  }
  std::puts("PASS");
  return 0;
}
