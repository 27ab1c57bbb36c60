// RUN: %fixture
// FINDING: remark: 'blockRange' is pinned to 32-lane warps: no launch is derived from a query
// An array of kThreads / 32 slots is filled at threadIdx.x / warpSize and then read in full, so
// the number of warps that write must equal the number of slots that are read.
#include <algorithm>
#include "check.h"

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / 32;

__global__ void blockRange(const int *in, int *lows, int *highs) {
  __shared__ int low[kWarps], high[kWarps];
  int lo = in[blockIdx.x * kThreads + threadIdx.x], hi = lo;
  for (int bit = 1; bit < warpSize; bit <<= 1) {
    lo = min(lo, __shfl_xor_sync(0xffffffff, lo, bit));
    hi = max(hi, __shfl_xor_sync(0xffffffff, hi, bit));
  }
  if (threadIdx.x % warpSize == 0) {
    low[threadIdx.x / warpSize] = lo;
    high[threadIdx.x / warpSize] = hi;
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int w = 1; w < kWarps; w++) {
    lo = min(lo, low[w]);
    hi = max(hi, high[w]);
  }
  lows[blockIdx.x] = lo;
  highs[blockIdx.x] = hi;
}

int main() {
  const int blocks = 6;
  auto in = sample<int>(blocks * kThreads, 1000, 900000);
  std::vector<int> lows, highs;
  for (auto it = in.begin(); it != in.end(); it += kThreads) {
    lows.push_back(*std::min_element(it, it + kThreads));
    highs.push_back(*std::max_element(it, it + kThreads));
  }

  Buffer<int> dIn(in), dLows(blocks, -1), dHighs(blocks, -1);
  blockRange<<<blocks, kThreads>>>(dIn.ptr, dLows.ptr, dHighs.ptr);
  CHECK(cudaGetLastError());
  dLows.expect("low", lows);
  dHighs.expect("high", highs);
  puts("PASS");
}
