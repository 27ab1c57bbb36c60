// RUN: not wavelift check %s 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: :[[@LINE+1]]:9: error: 'THRUST_CUB_WRAPPED_NAMESPACE' has no counterpart in HIP{{.*}} [unsupported]
#define THRUST_CUB_WRAPPED_NAMESPACE mine

void complain() {}
// CHECK: :[[@LINE+1]]:{{.*}} error: a kernel reaches this call of 'complain', which only the host has
constexpr int checked(int i) { return i < 4 ? i : (complain(), 0); }
constexpr int onlyOnHost(int i) { return i < 4 ? i : (complain(), 0); }

__host__ __device__ int guarded(int i) {
#ifndef __CUDA_ARCH__
  complain();
#endif
  return i;
}

__global__ void pick(int *out) { out[checked(threadIdx.x)] = guarded(1); }
int host(int i) { return onlyOnHost(i); }
