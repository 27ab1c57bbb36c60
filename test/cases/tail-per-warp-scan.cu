// RUN: %fixture
// Every warp scans its own 32 values in volatile shared memory with no barrier. In each step a lane
// reads a slot that another lane writes, so all reads of a step must precede all of its writes.
#include "check.h"

constexpr int kThreads = 192;

__device__ int scanWarp(volatile int *cells, int t) {
  int lane = t & 31;
  if (lane >= 1) cells[t] += cells[t - 1];
  if (lane >= 2) cells[t] += cells[t - 2];
  if (lane >= 4) cells[t] += cells[t - 4];
  if (lane >= 8) cells[t] += cells[t - 8];
  if (lane >= 16) cells[t] += cells[t - 16];
  return lane > 0 ? cells[t - 1] : 0;
}

__global__ void exclusiveScan(const int *in, int *out) {
  __shared__ volatile int cells[kThreads];
  int t = threadIdx.x, i = blockIdx.x * kThreads + t;
  cells[t] = in[i];
  int before = scanWarp(cells, t);
  __syncthreads();
  for (int warp = 0; warp < t / 32; warp++) before += cells[warp * 32 + 31];
  out[i] = before;
}

int main() {
  const int blocks = 3, n = blocks * kThreads;
  auto in = sample<int>(n, 1, 500);
  std::vector<int> want(n);
  for (int i = 0; i < n; i++) want[i] = i % kThreads ? want[i - 1] + in[i - 1] : 0;

  Buffer<int> dIn(in), dOut(n, -1);
  exclusiveScan<<<blocks, kThreads>>>(dIn.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("scan", want);
  puts("PASS");
}

// FINDING: warning: {{.*}} [warp-tail]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: const auto peer = lane >= 1 ? cells[t - 1] : 0;
// CHECK-NEXT: wavelift::syncwarp();
// CHECK-NEXT: if (lane >= 1) cells[t] += peer;
