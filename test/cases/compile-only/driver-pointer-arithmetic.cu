// Driver-API device pointers treated as the integers they are: offset, rounded
// and subtracted. Other runtimes make this type a void pointer.
// REQUIRES: rocm
// RUN: %fixture --compile-only
// CHECK: static waveliftDeviceptr_t alignUp
// CHECK: return (p + alignment - 1) / alignment * alignment;
#include <cuda.h>

static CUdeviceptr alignUp(CUdeviceptr p, size_t alignment) {
  return (p + alignment - 1) / alignment * alignment;
}

size_t uploadAligned(const void *source, size_t bytes) {
  CUdeviceptr base = 0;
  cuMemAlloc(&base, bytes + 1024);
  const CUdeviceptr start = alignUp(base + 16, 512);
  cuMemcpyHtoD(start, source, bytes);
  cuMemFree(base);
  return start - base;
}
