// Code that the project has written for AMD keeps its meaning, under any switch.
// RUN: %fixture
#include "check.h"

#if defined(__HIP_PLATFORM_AMD__) && !defined(PORTABLE)
#define OTHER_VENDOR 1
#define APP_USE_ROCM
#else
#define OTHER_VENDOR 0
#endif

// CHECK: namespace cub = hipcub;
// CHECK: typedef hipStream_t cudaStream_t;
// CHECK: #define RED_TEAM_VOTE(p) __ballot(p)
#if defined(RED_TEAM)
#include <hipcub/hipcub.hpp>
namespace cub = hipcub;
typedef hipStream_t cudaStream_t;
#endif
#ifdef RED_TEAM
#define RED_TEAM_VOTE(p) __ballot(p)
#endif

// CHECK: #define LANES __builtin_amdgcn_wavefrontsize()
// CHECK: #define SWAP(v, d) wavelift::shfl_xor_sync(~0u, v, d)
// CHECK: #define SWAP(v, d) __shfl_xor(v, d)
#ifdef APP_USE_ROCM
#define LANES __builtin_amdgcn_wavefrontsize()
#else
#define LANES 32
#endif
#if !OTHER_VENDOR
#define SWAP(v, d) __shfl_xor_sync(~0u, v, d)
#else
#define SWAP(v, d) __shfl_xor(v, d)
#endif

__global__ void total(int *out) {
  int sum = threadIdx.x;
  for (int d = LANES / 2; d > 0; d /= 2) sum += SWAP(sum, d);
  if (threadIdx.x % LANES == 0) atomicAdd(out, sum);
}

int main() {
  Buffer<int> out(1, 0);
  total<<<1, 128>>>(out.ptr);
  out.expect("sum", {8128});
  puts("PASS");
}
