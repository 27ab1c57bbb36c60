// RUN: %fixture
// The full mask means "my 32 lanes" however it is spelled: literal, macro, constexpr, -1, ~0u or
// a function argument. The same literal used as a data sentinel is not a mask.
#include "check.h"

#define ALL_LANES 0xFFFFFFFFu
constexpr unsigned kEveryLane = 0xffffffff;

__device__ unsigned partner(unsigned mask, unsigned v, int bit) {
  return __shfl_xor_sync(mask, v, bit);
}

__global__ void stir(const unsigned *in, unsigned *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned v = in[i] == 0xffffffff ? 7 : in[i];
  v = v * 3 + __shfl_xor_sync(0xffffffff, v, 1);
  v = v * 3 + __shfl_xor_sync(ALL_LANES, v, 2);
  v = v * 3 + __shfl_xor_sync(kEveryLane, v, 4);
  v = v * 3 + __shfl_down_sync(-1, v, 8);
  v = v * 3 + __shfl_up_sync(~0u, v, 5);
  out[i] = v * 3 + partner(ALL_LANES, v, 16);
}

int main() {
  const int n = 3 * 128;
  auto in = sample<unsigned>(n, 0, 1000), want = in;
  for (int i = 0; i < n; i += 11) in[i] = 0xffffffff, want[i] = 7;
  auto step = [&](auto source) {
    auto old = want;
    for (int i = 0; i < n; i++) want[i] = old[i] * 3 + old[i - i % 32 + source(i % 32)];
  };
  for (int bit : {1, 2, 4}) step([=](int lane) { return lane ^ bit; });
  step([](int lane) { return lane + 8 < 32 ? lane + 8 : lane; });
  step([](int lane) { return lane >= 5 ? lane - 5 : lane; });
  step([](int lane) { return lane ^ 16; });

  Buffer<unsigned> dIn(in), dOut(n, 0);
  stir<<<3, 128>>>(dIn.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("out", want);
  puts("PASS");
}

// CHECK: return wavelift::shfl_xor_sync(mask, v, bit);
// CHECK: wavelift::shfl_xor_sync(ALL_LANES, v, 2);
