// Arithmetic keeps CUdeviceptr an integer, and HIP's functions and structs still take it.
// REQUIRES: rocm
// RUN: %fixture

#include <cstdio>
#include <cuda.h>
#include <cuda_runtime.h>

typedef CUdeviceptr Address;
// CHECK: typedef waveliftDeviceptr_t Address;

struct Arena {
  Address base, next;
  Address take(size_t bytes) {
    const Address start = (next + 63) & ~Address(63);
    // FINDING: [[@LINE-1]]:{{[0-9]+}}: remark: device addresses stay integers
    // CHECK: const Address start = (next + 63) & ~Address(63);
    next = start + bytes;
    return start;
  }
};

__global__ void twice(const int *in, int *out) { *out = 2 * *in; }

inline void describe(CUDA_MEMCPY2D &copy, CUdeviceptr from) {
  copy.srcDevice = from + 4;
  // CHECK: copy.srcDevice = WAVELIFT_DEVICE_POINTER(from + 4);
  copy.dstDevice = 0;
  // CHECK: copy.dstDevice = 0;
}

int main() {
  cudaFree(0);
  Arena arena;
  cuMemAlloc(&arena.base, 256);
  arena.next = arena.base + 1;
  const CUdeviceptr in = arena.take(4), out = arena.take(4);
  int value = 21;
  cuMemcpyHtoD(in, &value, 4);
  twice<<<1, 1>>>(reinterpret_cast<int *>(in), (int *)out);
  cuMemcpyDtoH(&value, out, 4);
  cuMemFree(arena.base);
  puts(value == 42 && out - in == 64 && in % 64 == 0 ? "PASS" : "FAIL");
}
