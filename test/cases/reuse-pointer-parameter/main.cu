// RUN: %fixture
// Two header helpers get one shared byte buffer through pointer parameters of different types.
// blockSum starts with a barrier, so calling it twice is safe; mirror does not, and races with it.
#include "block.cuh"
#include "check.h"

constexpr int kThreads = 128, kTable = 4096;

__global__ void sumThenMirror(const int *in, const float *table, int *sums, float *mirrored) {
  __shared__ __align__(16) unsigned char scratch[kThreads * sizeof(float)];
  int i = blockIdx.x * kThreads + threadIdx.x;
  int plain = blockSum((int *)scratch, in[i]);
  int squares = blockSum((int *)scratch, in[i] * in[i]);
  mirrored[i] = mirror((float *)scratch, table[(squares + threadIdx.x) % kTable]);
  sums[i] = plain + squares;
}

int main() {
  const int blocks = 3, n = blocks * kThreads;
  auto in = sample<int>(n, 0, 300);
  auto table = sample<float>(kTable, 1, 9000, 2);
  std::vector<int> plain(blocks), squares(blocks), sums(n);
  std::vector<float> mirrored(n);
  for (int i = 0; i < n; i++) plain[i / kThreads] += in[i], squares[i / kThreads] += in[i] * in[i];
  for (int i = 0; i < n; i++) {
    sums[i] = plain[i / kThreads] + squares[i / kThreads];
    mirrored[i] = table[(squares[i / kThreads] + kThreads - 1 - i % kThreads) % kTable];
  }

  Buffer<int> dIn(in), dSums(n, -1);
  Buffer<float> dTable(table), dMirrored(n, -1);
  sumThenMirror<<<blocks, kThreads>>>(dIn.ptr, dTable.ptr, dSums.ptr, dMirrored.ptr);
  CHECK(cudaGetLastError());
  dSums.expect("sum", sums);
  dMirrored.expect("mirrored", mirrored);
  puts("PASS");
}

// FINDING: warning: {{.*}} [shared-reuse]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: total += scratch[w];
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: return total;
