// rocWMMA knows where each processor keeps a matrix's elements, so a right
// product shows that the simulator agrees.
// REQUIRES: rocm
// RUN: wavelift run --arch gfx90a --arch gfx942 --arch gfx1100 --arch gfx1201 %s | FileCheck %s
// CHECK-COUNT-4: PASS
#include "../../sim/Inputs/expect.h"
#include <rocwmma/rocwmma.hpp>

constexpr int depth = 32;

template <class In, class Sum, int side> __global__ void multiply(const In *a, const In *b, Sum *c) {
  using namespace rocwmma;
#ifndef __GFX9__
  if constexpr (side == 16 && sizeof(In) <= 2)
#endif
  {
    fragment<matrix_a, side, side, depth, In, row_major> left;
    fragment<matrix_b, side, side, depth, In, row_major> right;
    fragment<accumulator, side, side, depth, Sum> sum;
    load_matrix_sync(left, a, depth);
    load_matrix_sync(right, b, side);
    load_matrix_sync(sum, c, side, mem_row_major);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, side, mem_row_major);
  }
}

template <class In, class Sum, int side> void compare() {
  In *a = managed<In>(side * depth), *b = managed<In>(side * depth);
  Sum *c = managed<Sum>(side * side);
  for (int i = 0; i < side * depth; i++) a[i] = In(float(i * 7 % 13 - 6)), b[i] = In(float(i * 5 % 11 - 5));
  for (int i = 0; i < side * side; i++) c[i] = i;
  multiply<In, Sum, side><<<1, hostWarpSize()>>>(a, b, c);
  OK(hipDeviceSynchronize());
  for (int i = 0; i < side * side; i++) {
    float want = i;
    for (int k = 0; k < depth; k++) want += float(a[i / side * depth + k]) * float(b[k * side + i % side]);
    EXPECT(c[i] == want);
  }
}

int main() {
  compare<_Float16, float, 16>();
  compare<hip_bfloat16, float, 16>();
  compare<int8_t, int, 16>();
  if (hostWarpSize() == 64) {
    compare<_Float16, float, 32>();
    compare<float, float, 32>();
    compare<double, double, 16>();
  }
  puts("PASS");
}
