// Overloads and labels that HIP's names make equal.
// REQUIRES: rocm
// RUN: %fixture --style=both --compile-only

#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

const char *describe(cudaError_t status);
const char *describe(const CUresult);
// FINDING: [[@LINE-1]]:13: warning: HIP has one status type {{.*}} [api-signature]
// CHECK:      {{^}}const char *describe(hipError_t status);
// CHECK-NEXT: template <class = void>
// CHECK-NEXT: const char *describe(const hipError_t);

const char *describe(CUresult status) { return status == CUDA_SUCCESS ? "fine" : "driver"; }
// CHECK:      template <class>
// CHECK-NEXT: const char *describe(hipError_t status) { return status == hipSuccess
const char *describe(cudaError_t status) { return cudaGetErrorName(status); }

struct Log {
  void add(cudaError_t, int line = 0) {}
  void add(CUresult, int where = 0) {}
  // FINDING: [[@LINE-1]]:8: warning: HIP has one status type
  // CHECK:      {{^}}  template <class = void>
  // CHECK-NEXT: {{^}}  void add(hipError_t, int where = 0) {}
};

struct Halves {
  __device__ Halves(const __half2 &both) {}
  __device__ Halves(const __half &each) {}
  // CHECK:      {{^}}  template <class = void>
  // CHECK-NEXT: Halves(const __half2 &both) {}
};
__device__ int lanes(half) { return 1; }
__device__ int lanes(half2) { return 2; }
// CHECK:      template <class = void>
// CHECK-NEXT: int lanes(half2)
__device__ int use(float scale) { return Halves(1.f), lanes(scale); }

// These stay apart.
// FINDING-NOT: warning
// CHECK-NOT: template
__device__ void store(half) {}
__device__ void store(half2) {}
void check(cudaError_t, int) {}
void check(CUresult, const char *) {}
namespace driver {
void check(CUresult, int) {}
} // namespace driver
#ifdef USE_DRIVER
void fail(CUresult) {}
#else
void fail(cudaError_t) {}
#endif

int dimensions(cudaDeviceAttr attribute) {
  // CHECK: switch (attribute) {
  switch (attribute) {
  case cudaDevAttrMaxSurface2DWidth:
  case cudaDevAttrMaxSurface2DHeight:
    return 2;
    // CHECK-NEXT: case hipDeviceAttributeMaxSurface2D:
    // CHECK-NEXT: return 2;
    // DUAL:      case cudaDevAttrMaxSurface2DWidth:
    // DUAL-NEXT: #ifndef WAVELIFT_LABELS_MERGE
    // DUAL-NEXT: case cudaDevAttrMaxSurface2DHeight:
    // DUAL-NEXT: #endif
  case cudaDevAttrAsyncEngineCount: return 1;
  case cudaDevAttrGpuOverlap: return 0;
  // FINDING: [[@LINE-1]]:8: warning: 'cudaDevAttrGpuOverlap' is the same value as 'cudaDevAttrAsyncEngineCount'
  default: return Log().add(cuInit(0)), *describe(cuInit(0));
  }
}

#define NAME(attribute) case attribute: return #attribute
const char *nameOf(CUdevice_attribute attribute) {
  switch (attribute) {
    NAME(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT);
    NAME(CU_DEVICE_ATTRIBUTE_GPU_OVERLAP);
    // FINDING: [[@LINE-1]]:10: warning: 'CU_DEVICE_ATTRIBUTE_GPU_OVERLAP' is the same value
  default: return "";
  }
}

// Overloads that differ in `volatile` are no collision.
inline int qualifiers(void *) { return 0; }
inline int qualifiers(volatile void *) { return 1; }
