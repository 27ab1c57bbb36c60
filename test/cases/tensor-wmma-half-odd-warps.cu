// wmma 16x16x16 on half, one tile for each warp, in blocks of 1, 3 and 5 warps. Neighbouring warps
// loop a different number of times and the last ones leave early, so the two warps of a 64-lane
// wavefront are not at the same mma_sync, and the last wavefront of a block is half empty.
// RUN: %fixture
// CHECK-NOT: nvidia_fragments.h
// CHECK: wavelift/wmma.h
#include <cuda_fp16.h>
#include <mma.h>
#include "matrices.h"

namespace wmma = nvcuda::wmma;
constexpr int M = 112, N = 32, K = 64, kTiles = M / 16 * (N / 16);

template <class Sum> __global__ void product(const half *a, const half *b, Sum *c) {
  int tile = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
  if (tile >= kTiles) return;
  int row = tile / 2 * 16, col = tile % 2 * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, 16, Sum> sum;
  wmma::fill_fragment(sum, Sum(1.0f));
  for (int k = 0; k < 16 * (1 + tile % 4); k += 16) {
    wmma::load_matrix_sync(fa, a + row * K + k, K);
    wmma::load_matrix_sync(fb, b + col * K + k, K);
    wmma::mma_sync(sum, fa, fb, sum);
  }
  wmma::store_matrix_sync(c + row * N + col, sum, N, wmma::mem_row_major);
}

int main() {
  Ints a = sample<int>(M * K, -3, 4, 1), b = sample<int>(N * K, -3, 4, 2), want(M * N, 1);
  for (int i = 0; i < M; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < 16 * (1 + (i / 16 * 2 + j / 16) % 4); k++) want[i * N + j] += a[i * K + k] * b[j * K + k];
  Matrix<half> dA(a), dB(b);
  for (int warps : {1, 3, 5}) {
    Matrix<float> wide(Ints(M * N, -999));
    Matrix<half> narrow(Ints(M * N, -999));
    product<<<(kTiles + warps - 1) / warps, warps * 32>>>(dA.ptr, dB.ptr, wide.ptr);
    wide.expect("float sums", want);
    product<<<(kTiles + warps - 1) / warps, warps * 32>>>(dA.ptr, dB.ptr, narrow.ptr);
    narrow.expect("half sums", want);
  }
  puts("PASS");
}
