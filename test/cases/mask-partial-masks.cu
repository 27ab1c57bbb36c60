// RUN: %fixture
// Masks that name part of a warp are relative to that warp: the constants 0xffff and 0xffff0000,
// a mask that came from a ballot, and its complement.
#include <algorithm>
#include "check.h"

__global__ void subsets(const int *in, int *halves, int *leaders) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = in[i], v = x;
  if ((threadIdx.x & 31) < 16) {
    for (int bit = 8; bit; bit >>= 1) v += __shfl_xor_sync(0xffff, v, bit);
  } else {
    for (int bit = 8; bit; bit >>= 1) v = max(v, __shfl_xor_sync(0xffff0000, v, bit));
  }
  halves[i] = v;

  unsigned odd = __ballot_sync(0xffffffff, x & 1);
  if (x & 1)
    leaders[i] = __shfl_sync(odd, x, __ffs(odd) - 1);
  else
    leaders[i] = -__shfl_sync(~odd, x, __ffs(~odd) - 1);
}

int main() {
  const int n = 2 * 192;
  auto in = sample<int>(n, 1, 9000);
  std::vector<int> halves(n), leaders(n);
  for (int i = 0; i < n; i++) {
    for (int j = i & ~15; j <= (i | 15); j++)
      halves[i] = i % 32 < 16 ? halves[i] + in[j] : std::max(halves[i], in[j]);
    int leader = i & ~31;
    while (in[leader] % 2 != in[i] % 2) leader++;
    leaders[i] = in[i] % 2 ? in[leader] : -in[leader];
  }

  Buffer<int> dIn(in), dHalves(n, -1), dLeaders(n, 0);
  subsets<<<2, 192>>>(dIn.ptr, dHalves.ptr, dLeaders.ptr);
  CHECK(cudaGetLastError());
  dHalves.expect("half", halves);
  dLeaders.expect("leader", leaders);
  puts("PASS");
}

// CHECK: wavelift::shfl_xor_sync(0xffff, v, bit);
// CHECK: wavelift::shfl_xor_sync(0xffff0000, v, bit)
