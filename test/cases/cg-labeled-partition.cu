// RUN: %fixture
// labeled_partition groups the scattered lanes of a 32-thread tile that share a label. Ranks, sizes
// and a reduce must follow the group, and the group labelled "unused" skips the reduce entirely.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include "check.h"

namespace cg = cooperative_groups;

constexpr int kUnused = 5;

__global__ void sumByLabel(const int *labels, const float *in, int *places, float *sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group peers = cg::labeled_partition(tile, labels[i]);
  places[i] = 100 * peers.size() + peers.thread_rank();
  if (labels[i] != kUnused) sums[i] = cg::reduce(peers, in[i], cg::plus<float>());
}

int main() {
  const int n = 2 * 128;
  auto labels = sample<int>(n, 0, kUnused + 1);
  auto in = sample<float>(n, 1, 700, 2);
  std::vector<int> places(n);
  std::vector<float> sums(n);
  for (int i = 0; i < n; i++) {
    for (int j = i & ~31; j <= (i | 31); j++) {
      if (labels[j] != labels[i]) continue;
      places[i] += 100 + (j < i);
      sums[i] += in[j];
    }
    if (labels[i] == kUnused) sums[i] = -1;
  }

  Buffer<int> dLabels(labels), dPlaces(n, -1);
  Buffer<float> dIn(in), dSums(n, -1);
  sumByLabel<<<2, 128>>>(dLabels.ptr, dIn.ptr, dPlaces.ptr, dSums.ptr);
  CHECK(cudaGetLastError());
  dPlaces.expect("place", places);
  dSums.expect("sum", sums);
  puts("PASS");
}
