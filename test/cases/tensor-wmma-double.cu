// wmma 8x8x4 on double. The accumulator starts at 2^40, which is taken off again at the end, so a
// sum that passed through float would lose the whole product.
// RUN: %fixture
// CHECK-NOT: nvidia_fragments.h
// CHECK: wavelift/wmma.h
#include <mma.h>
#include "matrices.h"

using namespace nvcuda;
constexpr int M = 24, N = 16, K = 20;

__global__ void product(const double *a, const double *b, double *c) {
  const double offset = 1099511627776.0;
  int row = threadIdx.x / 32 * 8, col = blockIdx.x * 8;
  wmma::fragment<wmma::matrix_a, 8, 8, 4, double, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 8, 8, 4, double, wmma::row_major> fb;
  wmma::fragment<wmma::accumulator, 8, 8, 4, double> sum;
  wmma::fill_fragment(sum, offset);
  for (int k = 0; k < K; k += 4) {
    wmma::load_matrix_sync(fa, a + row * K + k, K);
    wmma::load_matrix_sync(fb, b + k * N + col, N);
    wmma::mma_sync(sum, fa, fb, sum);
  }
  for (int i = 0; i < sum.num_elements; i++) sum.x[i] -= offset;
  wmma::store_matrix_sync(c + col * M + row, sum, M, wmma::mem_col_major);
}

int main() {
  Ints a = sample<int>(M * K, -9, 10, 1), b = sample<int>(K * N, -9, 10, 2), want(M * N);
  for (int i = 0; i < M; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < K; k++) want[j * M + i] += a[i * K + k] * b[k * N + j];
  Matrix<double> dA(a), dB(b), dC(Ints(M * N, -999));
  product<<<N / 8, M / 8 * 32>>>(dA.ptr, dB.ptr, dC.ptr);
  dC.expect("c", want);
  puts("PASS");
}
