// A library sets the variables that it is given as outputs.
// RUN: %fixture --text-only
#include <cub/cub.cuh>

__device__ int both(int a, int b) { return a + b; }

__global__ void scan(int *out) {
  __shared__ cub::WarpScan<int>::TempStorage space;
  // CHECK: int before, total;
  int before, total;
  cub::WarpScan<int>(space).ExclusiveSum(out[threadIdx.x], before, total);
  out[threadIdx.x] = both(before, total) + cub::WarpMask<8>(0);
}
