// RUN: %fixture
// A tail that is already ordered by __syncwarp, in both its bare and its masked form, on
// non-volatile shared memory. Only the first warp runs it, and the masks shrink as it proceeds.
#include "check.h"

constexpr int kThreads = 256;

__global__ void blockSums(const int *in, int *out) {
  __shared__ int cells[kThreads];
  int t = threadIdx.x;
  cells[t] = in[blockIdx.x * kThreads + t];
  __syncthreads();
  if (t < 32) {
    int sum = 0;
    for (int i = t; i < kThreads; i += 32) sum += cells[i];
    cells[t] = sum;
    __syncwarp();
    sum += cells[t ^ 16];
    __syncwarp(0xffffffff);
    if (t < 16) {
      for (int gap = 8; gap > 0; gap /= 2) {
        cells[t] = sum;
        __syncwarp(0x0000ffff);
        sum += cells[t ^ gap];
        __syncwarp(0x0000ffff);
      }
      out[blockIdx.x * 16 + t] = sum;
    }
  }
}

int main() {
  const int blocks = 4;
  auto in = sample<int>(blocks * kThreads, -300, 1000);
  std::vector<int> want(blocks * 16);
  for (int i = 0; i < blocks * kThreads; i++)
    for (int copy = 0; copy < 16; copy++) want[i / kThreads * 16 + copy] += in[i];

  Buffer<int> dIn(in), dOut(blocks * 16, -1);
  blockSums<<<blocks, kThreads>>>(dIn.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("sum", want);
  puts("PASS");
}

// FINDING-NOT: {{warning|error|remark}}:
// CHECK-COUNT-1: __syncthreads
// CHECK-NOT: __syncthreads
