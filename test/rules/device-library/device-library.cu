// RUN: %fixture --style=both
#include "check.h"
#include <cub/warp/warp_reduce.cuh>
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda_fp16.h>
// CHECK-DAG: wavelift/cub_warp.h
// CHECK-DAG: wavelift/cuda_std.h
// CHECK-DAG: wavelift/half_atomics.h

namespace collective = cub;

// The project's own names stay.
// CHECK: {{^}}__device__ int LaneId() { return 100; }
__device__ int LaneId() { return 100; }

// CHECK: {{^}}static __device__ float WAVELIFT_PREFERRED atomicMax(float *, float) {
static __device__ float atomicMax(float *, float) { return 77; }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
// CHECK: {{^}}__device__ double atomicAdd(double *, double);
__device__ double atomicAdd(double *, double);
#endif

__global__ void kernel(int *out, __half *total) {
  // CHECK: {{^}}  typedef collective::warp32::WarpReduce<int> WarpReduce;
  // CHECK: {{^}}  __shared__ WarpReduce::TempStorage space[4];
  // CHECK: {{^}}  const int sum = WarpReduce(space[threadIdx.x / 32]).Sum(LaneId() + threadIdx.x / 32);
  typedef collective::WarpReduce<int> WarpReduce;
  __shared__ WarpReduce::TempStorage space[4];
  const int sum = WarpReduce(space[threadIdx.x / 32]).Sum(LaneId() + threadIdx.x / 32);
  if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = sum;
  atomicAdd(total, __float2half(1));
  __threadfence();
  __syncthreads();
  if (threadIdx.x != 0) return;
  cuda::std::array<int, 3> values{1, 2, 3};
  cuda::std::swap(values[0], values[2]);
  auto [first, count] = cuda::std::make_tuple(values[0], cuda::std::span<int>(values).subspan(1).size());
  out[4] = 10 * first + count;
  out[5] = __half2float(__ldcg(total));
  __shared__ cuda::atomic<unsigned, cuda::thread_scope_block> counter;
  counter = 0;
  out[4] += counter++;
  out[7] = atomicMax((float *)out, 1);
  out[6] = __popc(1) - __popc(3) < 0;
}

int main() {
  Buffer<int> out(8, -1);
  Buffer<unsigned short> total(2, 0);
  kernel<<<1, 128>>>(out.ptr, (__half *)total.ptr);
  out.expect("out", {3200, 3232, 3264, 3296, 32, 128, 1, 77});
  puts("PASS");
}
