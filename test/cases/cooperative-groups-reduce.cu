// RUN: %fixture
// The cooperative groups reduction header, used to take a sum and a maximum over
// each 32-thread tile of a block.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>

namespace cg = cooperative_groups;

__global__ void reduceTiles(int2 *out) {
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  const int value = threadIdx.x;
  const int sum = cg::reduce(tile, value, cg::plus<int>());
  const int largest = cg::reduce(tile, value, cg::greater<int>());
  if (tile.thread_rank() == 0) out[threadIdx.x / 32] = make_int2(sum, largest);
}

int main() {
  const int tiles = 4;
  int2 host[tiles] = {}, *dev;
  cudaMalloc(&dev, sizeof host);
  reduceTiles<<<1, 32 * tiles>>>(dev);
  cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int t = 0; t < tiles; ++t) {
    const int first = 32 * t, last = first + 31, sum = 16 * (first + last);
    if (host[t].x != sum || host[t].y != last) {
      std::printf("tile %d: %d and %d, want %d and %d\n", t, host[t].x, host[t].y, sum, last);
      return 1;
    }
  }
  std::puts("PASS");
  return 0;
}
