// RUN: %fixture
// A block-sum helper owns a shared scratch array and returns straight after reading it. It is
// called twice in a row, so a fast warp may overwrite a slot that a slow warp has yet to read.
#include "check.h"

constexpr int kThreads = 128, kWarps = kThreads / 32, kTable = 4096;

__device__ int blockSum(int v) {
  __shared__ int partial[kWarps];
  for (int delta = 16; delta > 0; delta /= 2) v += __shfl_down_sync(0xffffffff, v, delta);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = v;
  __syncthreads();
  int total = 0;
  for (int w = 0; w < kWarps; w++) total += partial[w];
  return total;
}

__global__ void twoSums(const int *in, const int *table, int *out) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  int first = blockSum(in[i]);
  int second = blockSum(table[(first + threadIdx.x) % kTable]);
  out[2 * i] = first;
  out[2 * i + 1] = second;
}

int main() {
  const int blocks = 3, n = blocks * kThreads;
  auto in = sample<int>(n, 0, 1000), table = sample<int>(kTable, 0, 1000, 2);
  std::vector<int> first(blocks), second(blocks), want;
  for (int i = 0; i < n; i++) first[i / kThreads] += in[i];
  for (int b = 0; b < blocks; b++)
    for (int t = 0; t < kThreads; t++) second[b] += table[(first[b] + t) % kTable];
  for (int i = 0; i < n; i++) want.insert(want.end(), {first[i / kThreads], second[i / kThreads]});

  Buffer<int> dIn(in), dTable(table), dOut(2 * n, -1);
  twoSums<<<blocks, kThreads>>>(dIn.ptr, dTable.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("out", want);
  puts("PASS");
}

// FINDING: warning: {{.*}} [shared-reuse]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: total += partial[w];
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: return total;
// CHECK-NOT: __syncthreads
