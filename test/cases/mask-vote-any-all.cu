// RUN: %fixture
// __any_sync and __all_sync poll one warp. Neighbouring warps get different answers, and a vote
// used as a loop condition gives each warp its own trip count.
#include <algorithm>
#include "check.h"

__global__ void vote(const int *in, int *flags, int *rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = in[i];
  int anyZero = __any_sync(0xffffffff, v == 0) != 0;
  int allEven = __all_sync(0xffffffff, v % 2 == 0) != 0;
  flags[i] = anyZero + 2 * allEven;

  int count = 0;
  while (__any_sync(0xffffffff, v > 0)) {
    v /= 2;
    count++;
  }
  rounds[i] = count;
}

int main() {
  const int warps = 12, n = warps * 32;
  auto in = sample<int>(n, 1, 50);
  for (int w = 0; w < warps; w++) {
    for (int lane = 0; lane < 32; lane++) in[w * 32 + lane] <<= 1 + w * 5 % 7;
    if (w % 3 == 0) in[w * 32 + 31 - w] = 0;
    if (w % 4 == 1 || w % 4 == 2) in[w * 32 + w] |= 1;
  }
  std::vector<int> flags(n), rounds(n);
  for (int i = 0; i < n; i++) {
    auto begin = in.begin() + (i & ~31), end = begin + 32;
    bool allEven = std::all_of(begin, end, [](int v) { return v % 2 == 0; });
    flags[i] = (std::find(begin, end, 0) != end) + 2 * allEven;
    for (int top = *std::max_element(begin, end); top > 0; top /= 2) rounds[i]++;
  }

  Buffer<int> dIn(in), dFlags(n, -1), dRounds(n, -1);
  vote<<<3, 128>>>(dIn.ptr, dFlags.ptr, dRounds.ptr);
  CHECK(cudaGetLastError());
  dFlags.expect("flags", flags);
  dRounds.expect("rounds", rounds);
  puts("PASS");
}

// CHECK: wavelift::any_sync(0xffffffff, v == 0)
// CHECK: wavelift::all_sync(0xffffffff, v % 2 == 0)
