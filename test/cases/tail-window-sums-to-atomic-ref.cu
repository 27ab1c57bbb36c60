// RUN: %fixture
// FINDING: warning: the lanes of a warp pass data through 's'
// Every lane's window sum is a result, and leaves through cuda::atomic_ref::fetch_add.
#include <cuda/atomic>
#include "check.h"

__global__ void windowSums(const int *in, int *out) {
  __shared__ volatile int s[64];
  int tid = threadIdx.x;
  s[tid] = tid < 32 ? in[blockIdx.x * 32 + tid] : 0;
  __syncthreads();
  if (tid < 32) {
    s[tid] += s[tid + 1];
    s[tid] += s[tid + 2];
    s[tid] += s[tid + 4];
    cuda::atomic_ref<int, cuda::thread_scope_device> total(out[tid]);
    total.fetch_add(s[tid], cuda::memory_order_relaxed);
  }
}

int main() {
  const int blocks = 3;
  auto in = sample<int>(blocks * 32, 1, 100);
  std::vector<int> want(32);
  for (int b = 0; b < blocks; b++)
    for (int t = 0; t < 32; t++)
      for (int k = t; k < t + 8 && k < 32; k++) want[t] += in[b * 32 + k];
  Buffer<int> dIn(in), dOut(32, 0);
  windowSums<<<blocks, 64>>>(dIn.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("windows", want);
  puts("PASS");
}
