// Lists, indices and pragmas that nvcc lets pass, in a project whose macros have short names.
// RUN: %fixture
#include "check.h"
#include <cuComplex.h>
#include <cuda.h>

// The support headers use these names too.
#define T float
#define From 1

// CHECK: #ifndef __HIP__
// CHECK-NEXT: extern const uint3 threadIdx;
// CHECK-NEXT: #endif
#ifndef __CUDA_ARCH__
extern const uint3 threadIdx;
#endif
extern __device__ __device_builtin__ void __threadfence(void);

typedef float4 vec4;
struct __builtin_align__(16) Ray { float3 origin, direction; };
// CHECK: table[2] = {{[{][{]}}1, 2}, {3, 0}};
__constant__ float2 table[2] = {1, 2, 3};

// CHECK: { int2 v; v = {1, 2}; }
__device__ void shadowed(float4 v) { { int2 v; v = {1, 2}; } }
// CHECK: return {1, 0, 0};
__device__ float3 across() { return {1}; }
__device__ unsigned flatten(uint3 index, dim3 size) { return index.y * size.x + index.x; }
// CHECK: size(dim3 of) {
__device__ unsigned size(dim3 of) { return of.x * of.y; }

__global__ void kernel(T *out) {
  // CHECK: vec4 v = {2, 0, 0, 0};
  // CHECK: v = {v.x, 3, 0, 0};
  // CHECK: Ray ray = {};
  vec4 v = {2};
  v = {v.x, 3};
  Ray ray = {0};
  // CHECK: auto [x, y, z] = WAVELIFT_INDEX(threadIdx);
  // CHECK: flatten(WAVELIFT_INDEX(threadIdx), blockDim) + size(blockDim)
  auto [x, y, z] = threadIdx;
  uint3 block(blockIdx);
  if (x + y + z + block.x != 2) return;
  out[0] = flatten(threadIdx, blockDim) + size(blockDim);
  // CHECK: {{^}}// #pragma unroll
  // CHECK: {{^}}// #pragma unroll
  // CHECK-NEXT: {{^}}#pragma unroll 2
#pragma unroll
  out[1] = v.x + v.y + v.z + ray.direction.z + across().x + across().y;
#pragma unroll
#pragma unroll 2
  for (int i = 0; i < 2; i++) out[2] += table[i].x + table[i].y;

  // Functions that HIP computes in another way.
  static_assert(sizeof(rsqrt(v.x) + exp10(v.x) + normcdf(v.x)) == sizeof(float), "");
  const cuComplex huge = make_cuComplex(3 * ldexpf(v.x, 99), 4 * ldexpf(v.x, 99));
  out[3] = ldexpf(cuCabsf(huge), -100) + roundf(cuCrealf(cuCdivf(huge, huge)));
  out[4] = __ffsll(size_t(v.x) << 40);
  __nv_atomic_fetch_add(&out[5], 2, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_load(&out[1], &v.w, __NV_ATOMIC_ACQUIRE);
  __nv_atomic_add(&out[5], v.w, __NV_ATOMIC_RELAXED);
}

// CHECK: (void *)static_cast<hipError_t (*)(hipDeviceptr_t *, size_t)>(&hipMalloc);
void *allocator = (void *)&cuMemAlloc;

int main() {
  Buffer<T> out(6, 0);
  // CHECK: kernel<<<1, dim3(2, 2)>>>
  kernel<<<1, {2, 2}>>>(out.ptr);
  out.expect("out", {7, 6, 6, 6, 42, 8});
  puts(allocator ? "PASS" : "FAIL");
}
