// RUN: %fixture
// A full mask may name threads that have already returned. In one kernel whole warps return, odd
// and even ones alike; in the other the end of the data falls in the middle of a warp.
#include "check.h"

__global__ void sumLiveRows(const int *in, const int *live, int rows, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / 32;
  if (row >= rows || !live[row]) return;
  int v = in[i];
  for (int bit = 16; bit; bit /= 2) v += __shfl_xor_sync(0xffffffff, v, bit);
  if (i % 32 == 0) out[row] = v;
}

__global__ void countPositive(const int *in, int n, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = __popc(__ballot_sync(0xffffffff, in[i] > 0));
}

int main() {
  const int rows = 13, n = 11 * 32 + 9;
  auto in = sample<int>(rows * 32, -40, 100);
  std::vector<int> live = {1, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1};
  std::vector<int> sums(16, -1), counts(512, -1), perWarp(rows);
  for (int row = 0; row < rows; row++) {
    if (!live[row]) continue;
    sums[row] = 0;
    for (int c = 0; c < 32; c++) sums[row] += in[row * 32 + c];
  }
  for (int i = 0; i < n; i++) perWarp[i / 32] += in[i] > 0;
  for (int i = 0; i < n; i++) counts[i] = perWarp[i / 32];

  Buffer<int> dIn(in), dLive(live), dSums(16, -1), dCounts(512, -1);
  sumLiveRows<<<4, 128>>>(dIn.ptr, dLive.ptr, rows, dSums.ptr);
  CHECK(cudaGetLastError());
  countPositive<<<4, 128>>>(dIn.ptr, n, dCounts.ptr);
  CHECK(cudaGetLastError());
  dSums.expect("sum", sums);
  dCounts.expect("count", counts);
  puts("PASS");
}

// CHECK: v += wavelift::shfl_xor_sync(0xffffffff, v, bit);
// CHECK: __popc(wavelift::ballot_sync(0xffffffff, in[i] > 0))
