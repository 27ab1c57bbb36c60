// hipCUB's block and warp primitives, which use the hardware's cross-lane
// instructions. The device-wide ones and rocThrust are in the second tier.
// REQUIRES: rocm
// RUN: wavelift run --arch gfx90a --arch gfx1100 %s | FileCheck %s
// CHECK-COUNT-2: PASS
#include "Inputs/expect.h"
#include <hipcub/block/block_radix_sort.hpp>
#include <hipcub/block/block_reduce.hpp>
#include <hipcub/block/block_scan.hpp>
#include <hipcub/warp/warp_scan.hpp>

__global__ void primitives(int *sum, double *prefixes, int *warpPrefixes, int *keys) {
  using Reduce = hipcub::BlockReduce<int, 256>;
  using Scan = hipcub::BlockScan<double, 256>;
  using WarpScan = hipcub::WarpScan<int, 32>;
  using Sort = hipcub::BlockRadixSort<int, 256, 2>;
  __shared__ union {
    Reduce::TempStorage reduce;
    Scan::TempStorage scan;
    WarpScan::TempStorage warps[8];
    Sort::TempStorage sort;
  } storage;
  int t = threadIdx.x, total = Reduce(storage.reduce).Sum(t);
  if (t == 0) *sum = total;
  __syncthreads();
  Scan(storage.scan).ExclusiveSum(double(t), prefixes[t]);
  __syncthreads();
  WarpScan(storage.warps[t / 32]).InclusiveSum(2, warpPrefixes[t]);
  __syncthreads();
  int mine[2] = {t * 2 * 77 % 512, (t * 2 + 1) * 77 % 512};
  Sort(storage.sort).Sort(mine);
  keys[2 * t] = mine[0];
  keys[2 * t + 1] = mine[1];
}

int main() {
  int *sum = managed<int>(1), *warpPrefixes = managed<int>(256), *keys = managed<int>(512);
  double *prefixes = managed<double>(256);
  primitives<<<1, 256>>>(sum, prefixes, warpPrefixes, keys);
  OK(hipDeviceSynchronize());
  EXPECT(*sum == 255 * 128);
  for (int t = 0; t < 256; t++) EXPECT(prefixes[t] == t * (t - 1) / 2 && warpPrefixes[t] == 2 * (t % 32 + 1));
  for (int i = 0; i < 512; i++) EXPECT(keys[i] == i);
  puts("PASS");
}
