// Fragments changed through x[i] and num_elements: a scaled operand, alpha * AB + beta * C with a
// ReLU, and a sum over the warp's 32 lanes. None of it depends on which lane holds which element,
// but the sum needs the 32 lanes to hold the accumulator's 256 elements once each.
// RUN: %fixture
// CHECK: nvidia_fragments.h
// CHECK: wavelift/wmma.h
#include <cuda_fp16.h>
#include <mma.h>
#include "matrices.h"

using namespace nvcuda::wmma;
constexpr int kWarps = 4;
using Accumulator = fragment<accumulator, 16, 16, 16, float>;

__global__ void layer(const half *a, const half *b, float *c, float *totals) {
  __shared__ __align__(32) half weights[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x) weights[i] = b[i];
  __syncthreads();
  int warp = threadIdx.x / 32;
  fragment<matrix_a, 16, 16, 16, half, row_major> fa;
  fragment<matrix_b, 16, 16, 16, half, row_major> fb;
  Accumulator sum, old;
  load_matrix_sync(fa, a + warp * 256, 16);
  load_matrix_sync(fb, weights, 16);
  load_matrix_sync(old, c + warp * 256, 16, mem_row_major);
  for (int i = 0; i < fa.num_elements; i++) fa.x[i] = __hmul(fa.x[i], __int2half_rn(warp + 1));
  for (int i = 0; i < Accumulator::num_elements; i++) sum.x[i] = 0;
  mma_sync(sum, fa, fb, sum);
  float total = 0;
  for (int i = 0; i < sum.num_elements; i++) total += sum.x[i] = fmaxf(2 * sum.x[i] - 3 * old.x[i], 0.0f);
  store_matrix_sync(c + warp * 256, sum, 16, mem_row_major);
  for (int gap = 16; gap > 0; gap /= 2) total += __shfl_xor_sync(0xffffffff, total, gap);
  if (threadIdx.x % 32 == 0) totals[warp] = total;
}

int main() {
  Ints a = sample<int>(kWarps * 256, -4, 5, 1), b = sample<int>(256, -4, 5, 2), c = sample<int>(kWarps * 256, -20, 20, 3);
  Ints want(c.size()), totals(kWarps);
  for (int at = 0; at < kWarps * 256; at++) {
    int warp = at / 256, dot = 0;
    for (int k = 0; k < 16; k++) dot += (warp + 1) * a[at / 16 * 16 + k] * b[k * 16 + at % 16];
    int value = 2 * dot - 3 * c[at];
    totals[warp] += want[at] = value > 0 ? value : 0;
  }
  Matrix<half> dA(a), dB(b);
  Matrix<float> dC(c), dTotals(Ints(kWarps, -1));
  layer<<<1, kWarps * 32>>>(dA.ptr, dB.ptr, dC.ptr, dTotals.ptr);
  dC.expect("c", want);
  dTotals.expect("totals", totals);
  puts("PASS");
}
