// RUN: %fixture --style=dual --flags=-I%S/Inputs/headers
// PyTorch's helpers have the hardware's width on ROCm, so they are pinned with the rest.
#include "check.h"
#include <ATen/cuda/DeviceUtils.cuh>
#include <ATen/native/cuda/block_reduce.cuh>
#include <c10/macros/Macros.h>
// DUAL: #include <ATen/cuda/DeviceUtils.cuh>
// DUAL: #include {{.}}wavelift/torch_warp.h

#define PARTNER(value, gap) WARP_SHFL_XOR(value, gap)
// DUAL: #define PARTNER(value, gap) wavelift::torch32::WARP_SHFL_XOR(value, gap)

template <class T> __global__ void warpSums(T *sums, unsigned *odd) {
  T sum = threadIdx.x;
  for (int gap = C10_WARP_SIZE / 2; gap > 0; gap /= 2) sum += PARTNER(sum, gap);
  // DUAL: for (int gap = WAVELIFT_WARP_SIZE / 2;
  sums[threadIdx.x] = sum + __shfl_sync(0xffffffff, T(threadIdx.x), 0);
  // DUAL: = sum + wavelift::shfl_sync(
  odd[threadIdx.x] = WARP_BALLOT(threadIdx.x % 2 == 1 && threadIdx.x >= 32);
  // DUAL: = wavelift::torch32::WARP_BALLOT(
}

__global__ void blockTotals(int *totals) {
  __shared__ int partial[3];
  int sum = at::native::cuda_utils::BlockReduceSum(int(threadIdx.x), partial);
  // DUAL: int sum = wavelift::torch32::BlockReduceSum(int(threadIdx.x), partial);
  using namespace at::native::cuda_utils;
  int most = BlockReduceMax(-int(threadIdx.x - 70) * int(threadIdx.x - 70) - 1, partial);
  // DUAL: int most = wavelift::torch32::BlockReduceMax(
  if (threadIdx.x == 0) totals[0] = sum, totals[1] = most;
}

// The project's own functions and members of these names are left alone.
namespace own {
__host__ __device__ int WarpReduceSum(int value) { return value + 1; }
} // namespace own
struct Settings {
  int warp_size = 7;
};

int main() {
  double *sums;
  unsigned *odd;
  int *totals;
  cudaMallocManaged(&sums, 96 * sizeof *sums);
  cudaMallocManaged(&odd, 96 * sizeof *odd);
  cudaMallocManaged(&totals, 2 * sizeof *totals);
  warpSums<<<1, 96>>>(sums, odd);
  blockTotals<<<1, 96>>>(totals);
  cudaDeviceSynchronize();
  bool ok = own::WarpReduceSum(Settings().warp_size) == 8;
  // DUAL: bool ok = own::WarpReduceSum(Settings().warp_size) == 8;
  for (int t = 0; t < 96; ++t)
    ok &= sums[t] == 496 + 33 * (t / 32 * 32) && odd[t] == (t < 32 ? 0 : 0xaaaaaaaa);
  puts(ok && totals[0] == 4560 && totals[1] == -1 ? "PASS" : "FAIL");
}
