// Handles that are integers in CUDA and pointers in HIP.
// RUN: %fixture --style=both --compile-only
#include <cuda_runtime.h>
#include <cufft.h>
#include <vector>

// CHECK: hipfftHandle plan = (hipfftHandle)(-1), none = 0;
// CHECK: return plan != (hipfftHandle)(-1) && none == 0;
struct Transform {
  cufftHandle plan = -1, none = 0;
  bool isReady() const { return plan != -1 && none == 0; }
};

// CHECK: *out = tex1Dfetch<int>((hipTextureObject_t)(key), 0) + tex1Dfetch<int>(own, 0);
__global__ void read(unsigned long long key, cudaTextureObject_t own, int *out) {
  *out = tex1Dfetch<int>(key, 0) + tex1Dfetch<int>(own, 0);
}

// CHECK: hipCreateTextureObject((hipTextureObject_t *)(&surface), from, how, nullptr);
// CHECK: read<<<1, 1>>>((unsigned long long)(surface), kept[0], out);
void create(cudaResourceDesc *from, cudaTextureDesc *how, std::vector<cudaTextureObject_t> kept, int *out) {
  cudaSurfaceObject_t surface;
  cudaCreateTextureObject(&surface, from, how, nullptr);
  read<<<1, 1>>>(surface, kept[0], out);
}

// CHECK: hipHostGetDevicePointer(reinterpret_cast<void **>((int **)&flag), host, 0);
// CHECK: hipHostGetDevicePointer((void **)(&flag), host, 0);
// CHECK: hipHostGetDevicePointer(&host, host, 0);
void map(volatile int *flag, void *host) {
  cudaHostGetDevicePointer((int **)&flag, host, 0);
  cudaHostGetDevicePointer(&flag, host, 0);
  cudaHostGetDevicePointer(&host, host, 0);
}
