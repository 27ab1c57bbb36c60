// What the standard library keeps from kernels before C++20.
// RUN: %fixture
#include "check.h"
#include <cuda/std/array>
#include <cuda/std/numeric>
#include <cuda/std/tuple>
#include <cuda/std/utility>

namespace cs = cuda::std;

__device__ cs::pair<int, int> divide(int a, int b) { return cs::make_pair(a / b, a % b); }

__global__ void kernel(int *out) {
  cs::array<int, 3> a = {{1, 2, 4}}, b{1, 2, 4};
  out[0] = a == b;
  b.fill(7);
  out[1] = cs::accumulate(b.begin(), b.end(), cs::get<2>(a));
  cs::pair<int, int> best;
  best = divide(17, 5);
  cs::tuple<int, long> both;
  both = cs::make_tuple(best.second, best.first);
  auto [rest, whole] = both;
  cs::tie(out[2], out[3]) = divide(rest * 10, whole);
  cs::iota(b.begin(), b.end(), 5);
  out[4] = b[2] - b[0];
  out[5] = cs::exchange(a[0], 9) + cs::apply(cs::plus<>(), cs::tuple(1, 2));
}

void onHost(int *p) { cs::partial_sum(p, p + 2, p); }

int main() {
  Buffer<int> out(6, 0);
  kernel<<<1, 1>>>(out.ptr);
  out.expect("out", {1, 25, 6, 2, 2, 4});
  puts("PASS");
}
