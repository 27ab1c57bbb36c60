// CUB reached through its per-algorithm headers, a namespace alias and a using
// declaration instead of the umbrella header and plain qualified names.
// REQUIRES: rocm
// RUN: %fixture
// CHECK: <hipcub/block/block_scan.hpp>
// CHECK: namespace collective = hipcub;
// CHECK: using ::hipcub::BlockScan;
#include <cstdio>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace collective = cub;
using ::cub::BlockScan;

constexpr int kThreads = 128;

__global__ void scanAndSum(int *out) {
  using Scan = BlockScan<int, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  using Reduce = collective::BlockReduce<int, kThreads>;
  __shared__ Scan::TempStorage scanSpace;
  __shared__ Reduce::TempStorage reduceSpace;
  int before;
  Scan(scanSpace).ExclusiveSum(2, before);
  out[threadIdx.x] = before;
  const int total = Reduce(reduceSpace).Sum(2);
  if (threadIdx.x == 0) out[kThreads] = total;
}

int main() {
  int host[kThreads + 1] = {}, *dev;
  cudaMalloc(&dev, sizeof host);
  scanAndSum<<<1, kThreads>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int i = 0; i <= kThreads; ++i)
    if (host[i] != 2 * i) {
      std::printf("v[%d] = %d, want %d\n", i, host[i], 2 * i);
      return 1;
    }
  std::puts("PASS");
  return 0;
}
