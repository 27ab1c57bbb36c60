// RUN: %fixture
// Block-scoped atomics on shared memory, for int and float, between cooperative-groups barriers.
// The value that atomicAdd_block returns is used too: each arrival number is handed out once.
#include <cooperative_groups.h>
#include "check.h"
#include <algorithm>

namespace cg = cooperative_groups;

constexpr int kThreads = 192, kBins = 10;

__global__ void binWeights(const int *in, float *weights, int *peaks, int *arrivals) {
  __shared__ float weight[kBins];
  __shared__ int peak[kBins], arrived;
  cg::thread_block block = cg::this_thread_block();
  int t = block.thread_rank(), v = in[blockIdx.x * kThreads + t];
  if (t < kBins) weight[t] = 0, peak[t] = 0;
  if (t == 0) arrived = 0;
  cg::sync(block);
  atomicAdd_block(&weight[v % kBins], 0.25f * v);
  atomicMax_block(&peak[v % kBins], v);
  atomicAdd(&arrivals[atomicAdd_block(&arrived, 1)], 1);
  block.sync();
  if (t < kBins) {
    weights[blockIdx.x * kBins + t] = weight[t];
    peaks[blockIdx.x * kBins + t] = peak[t];
  }
}

int main() {
  const int blocks = 3;
  auto in = sample<int>(blocks * kThreads, 0, 4000);
  std::vector<float> weights(blocks * kBins);
  std::vector<int> peaks(blocks * kBins);
  for (int i = 0; i < blocks * kThreads; i++) {
    int bin = i / kThreads * kBins + in[i] % kBins;
    weights[bin] += 0.25f * in[i];
    peaks[bin] = std::max(peaks[bin], in[i]);
  }

  Buffer<int> dIn(in), dPeaks(blocks * kBins, -1), dArrivals(kThreads, 0);
  Buffer<float> dWeights(blocks * kBins, -1);
  binWeights<<<blocks, kThreads>>>(dIn.ptr, dWeights.ptr, dPeaks.ptr, dArrivals.ptr);
  CHECK(cudaGetLastError());
  dWeights.expect("weight", weights);
  dPeaks.expect("peak", peaks);
  dArrivals.expect("arrivals", std::vector<int>(kThreads, blocks));
  puts("PASS");
}
