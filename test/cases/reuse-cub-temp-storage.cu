// RUN: %fixture
// One cub::BlockReduce TempStorage serves two reductions with no barrier between them. Thread 0
// may still be reading the first one's partial sums when another warp stores the second's.
#include <cub/block/block_reduce.cuh>
#include "check.h"

constexpr int kThreads = 128;

__global__ void twoSums(const float *in, const int *next, const float *table, float *out) {
  using Reduce = cub::BlockReduce<float, kThreads>;
  __shared__ Reduce::TempStorage storage;
  int i = blockIdx.x * kThreads + threadIdx.x;
  float direct = Reduce(storage).Sum(in[i]);
  if (threadIdx.x == 0) out[2 * blockIdx.x] = direct;
  float gathered = Reduce(storage).Sum(table[next[next[i]]]);
  if (threadIdx.x == 0) out[2 * blockIdx.x + 1] = gathered;
}

int main() {
  const int blocks = 3, n = blocks * kThreads, entries = 8192;
  auto in = sample<float>(n, 1, 500), table = sample<float>(entries, 1000, 2000, 2);
  auto next = sample<int>(entries, 0, entries, 3);
  std::vector<float> want(2 * blocks);
  for (int i = 0; i < n; i++) {
    want[i / kThreads * 2] += in[i];
    want[i / kThreads * 2 + 1] += table[next[next[i]]];
  }

  Buffer<float> dIn(in), dTable(table), dOut(2 * blocks, -1);
  Buffer<int> dNext(next);
  twoSums<<<blocks, kThreads>>>(dIn.ptr, dNext.ptr, dTable.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("sum", want);
  puts("PASS");
}

// FINDING: warning: {{.*}} [shared-reuse]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: Sum(in[i]);
// CHECK-NEXT: __syncthreads();
// CHECK-NOT: __syncthreads
