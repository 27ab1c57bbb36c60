// RUN: %fixture
// FINDING: remark: '{{.*}}' is pinned to 32-lane warps
// The squares of 32 13-bit samples fit an int, which is widened for the atomic. Those of 64 do not.
#include "check.h"

__global__ void energy(const int *samples, unsigned long long *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int square = 0;
  if (i < n) square = samples[i] * samples[i];
  for (int offset = warpSize / 2; offset > 0; offset /= 2) square += __shfl_down_sync(0xffffffff, square, offset);
  if (threadIdx.x % warpSize == 0) atomicAdd(total, (unsigned long long)square);
}

int main() {
  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  const int n = 1000, threads = 4 * prop.warpSize;
  auto in = sample<int>(n, 6000, 8192);
  unsigned long long want = 0;
  for (int v : in) want += v * v;
  Buffer<int> dIn(in);
  Buffer<unsigned long long> dTotal(1, 0);
  energy<<<(n + threads - 1) / threads, threads>>>(dIn.ptr, dTotal.ptr, n);
  CHECK(cudaGetLastError());
  dTotal.expect("energy", {want});
  puts("PASS");
}
