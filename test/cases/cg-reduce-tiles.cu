// RUN: %fixture
// cg::reduce over tiles of 32 and of 8 gives every member its tile's result, with a library functor
// or a lambda. A second stage is run only by the tile whose meta_group_rank is zero.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include "check.h"
#include <algorithm>

namespace cg = cooperative_groups;

constexpr int kThreads = 128;

__global__ void reduceTiles(const int *in, int *blockSums, int *maxima, int *parities) {
  __shared__ int partial[kThreads / 32];
  cg::thread_block block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  cg::thread_block_tile<8> octet = cg::tiled_partition<8>(block);
  int i = blockIdx.x * kThreads + block.thread_rank();

  maxima[i] = cg::reduce(octet, in[i], cg::greater<int>());
  parities[i] = cg::reduce(warp, in[i], [](int a, int b) { return a ^ b; });
  int sum = cg::reduce(warp, in[i], cg::plus<int>());
  if (warp.thread_rank() == 0) partial[warp.meta_group_rank()] = sum;
  block.sync();
  if (warp.meta_group_rank() == 0) {
    int mine = warp.thread_rank() < warp.meta_group_size() ? partial[warp.thread_rank()] : 0;
    sum = cg::reduce(warp, mine, cg::plus<int>());
    if (warp.thread_rank() == 0) blockSums[blockIdx.x] = sum;
  }
}

int main() {
  const int blocks = 3, n = blocks * kThreads;
  auto in = sample<int>(n, -2000, 5000), maxima = in;
  std::vector<int> sums(blocks), parities(n);
  for (int i = 0; i < n; i++) {
    sums[i / kThreads] += in[i];
    for (int j = i & ~7; j <= (i | 7); j++) maxima[i] = std::max(maxima[i], in[j]);
    for (int j = i & ~31; j <= (i | 31); j++) parities[i] ^= in[j];
  }

  Buffer<int> dIn(in), dSums(blocks, -1), dMaxima(n, -1), dParities(n, -1);
  reduceTiles<<<blocks, kThreads>>>(dIn.ptr, dSums.ptr, dMaxima.ptr, dParities.ptr);
  CHECK(cudaGetLastError());
  dSums.expect("sum", sums);
  dMaxima.expect("max", maxima);
  dParities.expect("xor", parities);
  puts("PASS");
}
