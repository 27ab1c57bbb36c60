// RUN: %fixture
// Two helpers reuse shared scratch safely across repeated calls: one ends with a barrier, the
// other has no trailing barrier but begins with one. Neither they nor the caller need another.
#include "check.h"

constexpr int kThreads = 128;

__device__ int rotateThenWait(int *scratch, int v, int distance) {
  scratch[threadIdx.x] = v;
  __syncthreads();
  v = scratch[(threadIdx.x + distance) % kThreads];
  __syncthreads();
  return v;
}

__device__ int waitThenSum(int *scratch, int v) {
  __syncthreads();
  scratch[threadIdx.x] = v;
  __syncthreads();
  int total = 0;
  for (int i = 0; i < kThreads; i++) total += scratch[i];
  return total;
}

__global__ void combine(const int *in, int *out) {
  __shared__ int scratch[kThreads];
  int i = blockIdx.x * kThreads + threadIdx.x;
  int v = rotateThenWait(scratch, in[i], 70);
  v += rotateThenWait(scratch, v, 9);
  int total = waitThenSum(scratch, v);
  int odd = waitThenSum(scratch, v & 1);
  out[i] = v * odd - total;
}

int main() {
  const int blocks = 3, n = blocks * kThreads;
  auto in = sample<int>(n, 0, 3000);
  std::vector<int> want(n), total(blocks), odd(blocks);
  for (int i = 0; i < n; i++) {
    int base = i - i % kThreads;
    want[i] = in[base + (i + 70) % kThreads] + in[base + (i + 79) % kThreads];
    total[i / kThreads] += want[i];
    odd[i / kThreads] += want[i] & 1;
  }
  for (int i = 0; i < n; i++) want[i] = want[i] * odd[i / kThreads] - total[i / kThreads];

  Buffer<int> dIn(in), dOut(n, -1);
  combine<<<blocks, kThreads>>>(dIn.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("out", want);
  puts("PASS");
}

// FINDING-NOT: {{warning|error|remark}}:
// CHECK-COUNT-4: __syncthreads
// CHECK-NOT: sync
