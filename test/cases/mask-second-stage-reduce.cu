// RUN: %fixture
// A two-stage block sum. One shuffle helper is called first by every thread and then, with the
// same full mask, only by the threads under `if (tid < 32)`.
#include "check.h"

__device__ int warpSum(int v) {
  for (int delta = 16; delta > 0; delta >>= 1) v += __shfl_down_sync(0xffffffff, v, delta);
  return v;
}

__global__ void blockSums(const int *in, int *out) {
  __shared__ int partial[32];
  unsigned tid = threadIdx.x;
  int v = warpSum(in[blockIdx.x * blockDim.x + tid]);
  if (tid % 32 == 0) partial[tid / 32] = v;
  __syncthreads();
  if (tid < 32) {
    v = warpSum(tid < blockDim.x / 32 ? partial[tid] : 0);
    if (tid == 0) out[blockIdx.x] = v;
  }
}

int main() {
  const int blocks = 3;
  for (int threads : {64, 256, 1024}) {
    auto in = sample<int>(blocks * threads, -500, 1000, threads);
    std::vector<int> want(blocks);
    for (int i = 0; i < blocks * threads; i++) want[i / threads] += in[i];

    Buffer<int> dIn(in), dOut(blocks, -1);
    blockSums<<<blocks, threads>>>(dIn.ptr, dOut.ptr);
    CHECK(cudaGetLastError());
    dOut.expect("sum", want);
  }
  puts("PASS");
}

// CHECK: v += wavelift::shfl_down_sync(0xffffffff, v, delta);
