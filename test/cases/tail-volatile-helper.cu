// RUN: %fixture
// A barrier tree stops at 64 values and a helper finishes through a volatile pointer, with no
// barrier. The helper is called under `if (tid < 32)`, so a block barrier needs that guard moved.
#include "check.h"

constexpr int kThreads = 256;

__device__ void finishInWarp(volatile int *cells, int tid) {
  cells[tid] += cells[tid + 32];
  cells[tid] += cells[tid + 16];
  cells[tid] += cells[tid + 8];
  cells[tid] += cells[tid + 4];
  cells[tid] += cells[tid + 2];
  cells[tid] += cells[tid + 1];
}

__global__ void blockSums(const int *in, int *out) {
  __shared__ int cells[kThreads];
  int tid = threadIdx.x;
  cells[tid] = in[blockIdx.x * kThreads + tid];
  __syncthreads();
  for (int half = kThreads / 2; half > 32; half /= 2) {
    if (tid < half) cells[tid] += cells[tid + half];
    __syncthreads();
  }
  if (tid < 32) finishInWarp(cells, tid);
  if (tid == 0) out[blockIdx.x] = cells[0];
}

int main() {
  const int blocks = 5;
  auto in = sample<int>(blocks * kThreads, -400, 1000);
  std::vector<int> want(blocks);
  for (int i = 0; i < blocks * kThreads; i++) want[i / kThreads] += in[i];

  Buffer<int> dIn(in), dOut(blocks, -1);
  blockSums<<<blocks, kThreads>>>(dIn.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("sum", want);
  puts("PASS");
}

// FINDING: warning: {{.*}} [warp-tail]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: if (tid < 32) cells[tid] += cells[tid + 32];
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: if (tid < 16) cells[tid] += cells[tid + 16];
// CHECK: {{^}}  finishInWarp(cells, tid);
