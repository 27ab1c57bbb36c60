// RUN: %fixture --compile-only
// REQUIRES: rocm
// A variable that the host looks up in a module must have a symbol.
#include <cuda.h>

static __constant__ float weights[4];
static __device__ int hidden;
static int total;
// CHECK: {{^}}__constant__ float weights[4];
// CHECK-NEXT: static __device__ int hidden;
// CHECK-NEXT: static int total;

int find(CUmodule loaded, CUdeviceptr *address) {
  return cuModuleGetGlobal(address, nullptr, loaded, "weights") || cuModuleGetGlobal(address, nullptr, loaded, "total");
}
