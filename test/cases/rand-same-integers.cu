// RUN: %fixture
// CHECK: #include "wavelift/rand_states.h"
// The generators in kernels give the integers that were recorded from cuRAND on an H200.
#include "check.h"
#include <curand_kernel.h>

template <class State> __global__ void draw(unsigned *out) {
  const unsigned long long starts[][3] = {
      {0, 0, 0}, {1234, 0, 0}, {1234, 77, 5}, {0xfedcba9876543210, 1000003, 1ull << 40}};
  const unsigned long long *start = starts[threadIdx.x];
  State state;
  curand_init(start[0], start[1], start[2], &state);
  for (int i = 0; i < 3; ++i) out[3 * threadIdx.x + i] = curand(&state);
}

template <class State> void expect(const char *name, const std::vector<unsigned> &want) {
  Buffer<unsigned> out(12, 0);
  draw<State><<<1, 4>>>(out.ptr);
  out.expect(name, want);
}

int main() {
  expect<curandState>("XORWOW", {3179217846, 1883133293, 2220552389, 624778773, 1867875844, 3739671282,
                                 4113011543, 1602733491, 3563552947, 2469885320, 1942428812, 2461837419});
  expect<curandStatePhilox4_32_10_t>(
      "Philox", {1713891541, 3781805453, 3159862348, 546353992, 3665621163, 1140953199,
                 1212756008, 792187149, 4214814024, 3355260123, 2226215467, 3679483455});
  expect<curandStateMRG32k3a>(
      "MRG32k3a", {545508615, 1368065476, 1327943825, 3379073520, 2521876100, 213678209,
                   2719411217, 242481962, 4164036063, 3328134896, 2691483589, 3674151894});
  puts("PASS");
}
