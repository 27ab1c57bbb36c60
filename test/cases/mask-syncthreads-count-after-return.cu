// RUN: %fixture
// FINDING: warning: not every thread of the block reaches this vote
// Border threads return before the others vote with __syncthreads_count.
#include "check.h"

__global__ void countPeaks(const int *in, int *counts) {
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (t == 0 || t == blockDim.x - 1) return;
  int peaks = __syncthreads_count(in[i] > in[i - 1] && in[i] > in[i + 1]);
  if (t == 1) counts[blockIdx.x] = peaks;
}

int main() {
  const int blocks = 2, threads = 256;
  auto in = sample<int>(blocks * threads, 1, 100);
  std::vector<int> want(blocks);
  for (int i = 0; i < blocks * threads; i++)
    if (i % threads != 0 && i % threads != threads - 1) want[i / threads] += in[i] > in[i - 1] && in[i] > in[i + 1];
  Buffer<int> dIn(in), dCounts(blocks, -1);
  countPeaks<<<blocks, threads>>>(dIn.ptr, dCounts.ptr);
  CHECK(cudaGetLastError());
  dCounts.expect("peaks", want);
  puts("PASS");
}
