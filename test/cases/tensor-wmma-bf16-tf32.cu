// wmma on bfloat16 (16x16x16) with operands past the range of half, and on tf32 (16x16x8), where
// __float_to_tf32 keeps 11 bits and rounds a tie away from zero: 2049 becomes 2050.
// RUN: %fixture
// CHECK-NOT: nvidia_fragments.h
// CHECK: wavelift/wmma.h
#include <cuda_bf16.h>
#include <mma.h>
#include <type_traits>
#include "matrices.h"

using namespace nvcuda;
constexpr int K = 32, kWarps = 3;

template <class Element, int Step, class Stored> __global__ void product(const Stored *a, const Stored *b, float *c) {
  int warp = threadIdx.x / 32;
  wmma::fragment<wmma::matrix_a, 16, 16, Step, Element, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, Step, Element, wmma::col_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, Step, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int k = 0; k < K; k += Step) {
    wmma::load_matrix_sync(fa, a + warp * 16 * K + k, K);
    wmma::load_matrix_sync(fb, b + k, K);
    if constexpr (std::is_same_v<Stored, float>) {
      for (int i = 0; i < fa.num_elements; i++) fa.x[i] = wmma::__float_to_tf32(fa.x[i]);
      for (int i = 0; i < fb.num_elements; i++) fb.x[i] = wmma::__float_to_tf32(fb.x[i]);
    }
    wmma::mma_sync(sum, fa, fb, sum);
  }
  wmma::store_matrix_sync(c + warp * 256, sum, 16, wmma::mem_row_major);
}

template <class Element, int Step, class Stored> void test(const char *name, const Ints &a, const Ints &rounded) {
  Ints b = sample<int>(16 * K, -3, 4, 2), want(kWarps * 256);
  for (int at = 0; at < kWarps * 256; at++)
    for (int k = 0; k < K; k++) want[at] += rounded[at / 16 * K + k] * b[at % 16 * K + k];
  Matrix<Stored> dA(a), dB(b);
  Matrix<float> dC(Ints(want.size(), -999));
  product<Element, Step><<<1, kWarps * 32>>>(dA.ptr, dB.ptr, dC.ptr);
  dC.expect(name, want);
}

int main() {
  Ints a = sample<int>(kWarps * 16 * K, -3, 4, 1), large = a, rounded = a;
  for (int &v : large) v *= 32768;
  test<__nv_bfloat16, 16, __nv_bfloat16>("bf16", large, large);
  for (size_t i = 0; i < a.size(); i += 37) a[i] = i % 2 ? -2049 : 2049, rounded[i] = i % 2 ? -2050 : 2050;
  test<wmma::precision::tf32, 8, float>("tf32", a, rounded);
  puts("PASS");
}
