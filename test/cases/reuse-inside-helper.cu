// RUN: %fixture
// The helper ends with a barrier, yet races with itself: between one pair of barriers each warp
// reads its neighbour's slot and then overwrites its own. The missing barrier is in the middle.
#include "check.h"

constexpr int kThreads = 128, kWarps = kThreads / 32, kTable = 4096;

__device__ int warpSum(int v) {
  for (int bit = 1; bit < 32; bit *= 2) v += __shfl_xor_sync(0xffffffff, v, bit);
  return v;
}

__device__ int passAround(int v, const int *table) {
  __shared__ int slots[kWarps];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, next = (warp + 1) % kWarps;
  v = warpSum(v);
  if (lane == 0) slots[warp] = v;
  __syncthreads();
  v = warpSum(table[(slots[next] + lane) % kTable]);
  if (lane == 0) slots[warp] = v;
  __syncthreads();
  v = slots[next];
  __syncthreads();
  return v;
}

__global__ void relay(const int *in, const int *table, int *out) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  out[i] = passAround(in[i], table);
}

int main() {
  const int blocks = 3, n = blocks * kThreads;
  auto in = sample<int>(n, 0, 1000), table = sample<int>(kTable, 0, 1000, 2);
  std::vector<int> sums(n / 32), want(n);
  for (int i = 0; i < n; i++) sums[i / 32] += in[i];
  for (int i = 0; i < n; i++) {
    int start = sums[i / kThreads * kWarps + (i / 32 + 2) % kWarps];
    for (int lane = 0; lane < 32; lane++) want[i] += table[(start + lane) % kTable];
  }

  Buffer<int> dIn(in), dTable(table), dOut(n, -1);
  relay<<<blocks, kThreads>>>(dIn.ptr, dTable.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("out", want);
  puts("PASS");
}

// FINDING: warning: {{.*}} [shared-reuse]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: v = warpSum(table[
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: if (lane == 0) slots[warp] = v;
