// The inner loop of a half-precision GEMM, over tiles in shared memory, written in three ways. Each warp
// of 32 lanes has 64x32 sums. bench-matrix counts their cycles; they are never run.
#include "wavelift/ptx_matrix.h"
#include "wavelift/wmma.h"

constexpr int kDepth = 64, kStride = kDepth + 8;
__shared__ __align__(32) __half tileA[128][kStride], tileB[128][kStride];

extern "C" __global__ __launch_bounds__(256) void fragments(float *out, int steps) {
  using namespace nvcuda::wmma;
  const int row = threadIdx.x / 128 * 64, column = threadIdx.x / 32 % 4 * 32;
  fragment<accumulator, 16, 16, 16, float> sums[4][2] = {};
  tileA[threadIdx.x / 2][steps] = tileB[threadIdx.x / 2][steps] = out[0];
#pragma nounroll
  for (int k = 0; k < steps; k += 16) {
    fragment<matrix_a, 16, 16, 16, __half, row_major> a[4];
    fragment<matrix_b, 16, 16, 16, __half, col_major> b[2];
    for (int m = 0; m < 4; ++m) load_matrix_sync(a[m], &tileA[row + 16 * m][k], kStride);
    for (int n = 0; n < 2; ++n) load_matrix_sync(b[n], &tileB[column + 16 * n][k], kStride);
#pragma unroll
    for (int i = 0; i < 8; ++i) mma_sync(sums[i / 2][i % 2], a[i / 2], b[i % 2], sums[i / 2][i % 2]);
  }
#pragma unroll
  for (int i = 0; i < 8; ++i)
    store_matrix_sync(out + (row + i / 2 * 16) * 128 + column + i % 2 * 16, sums[i / 2][i % 2], 128, mem_row_major);
}

// As ldmatrix and mma.sync are ported.
extern "C" __global__ __launch_bounds__(256) void emulated(float *out, int steps) {
  using namespace wavelift::ptx;
  using half = wavelift::format::f16;
  const int row = threadIdx.x / 128 * 64 + threadIdx.x % 16, column = threadIdx.x / 32 % 4 * 32 + threadIdx.x % 8;
  vector<float, 4> sums[4][4] = {};
  tileA[threadIdx.x / 2][steps] = tileB[threadIdx.x / 2][steps] = out[0];
#pragma nounroll
  for (int k = 0; k < steps; k += 16) {
    vector<unsigned, 4> a[4];
    vector<unsigned, 2> b[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      a[i] = ldmatrix<matrices::x4, turn::none>(&tileA[row + 16 * i][k + threadIdx.x / 16 % 2 * 8]);
      b[i] = ldmatrix<matrices::x2, turn::none>(&tileB[column + 8 * i][k + threadIdx.x / 8 % 2 * 8]);
    }
#pragma unroll
    for (int i = 0; i < 16; ++i) sums[i / 4][i % 4] = mma<half, half>(a[i / 4], b[i % 4], sums[i / 4][i % 4]);
  }
  __builtin_memcpy(out + 64 * threadIdx.x, sums, sizeof sums);
}

template <class T, int Count> using many = T __attribute__((ext_vector_type(Count)));
#if defined(__GFX9__)
constexpr int kLanes = 64, kHeld = 4;
#define PRODUCT(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#elif defined(__GFX11__)
constexpr int kLanes = 32, kHeld = 16;
#define PRODUCT __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#else
constexpr int kLanes = 32, kHeld = 8;
#define PRODUCT __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#endif

// With the processor's own 16x16x16 instruction. A wavefront has the sums of all its warps.
extern "C" __global__ __launch_bounds__(256) void by_hand(float *out, int steps) {
  using Part = many<_Float16, kHeld>;
  constexpr int across = kLanes / 16;
  const int line = threadIdx.x % 16, start = threadIdx.x % kLanes / 16 * kHeld % 16;
  const int row = threadIdx.x / 128 * 64 + line, column = threadIdx.x % 128 / kLanes * kLanes + line;
  many<float, 256 / kLanes> sums[4 * across] = {};
  tileA[threadIdx.x / 2][steps] = tileB[threadIdx.x / 2][steps] = out[0];
#pragma nounroll
  for (int k = 0; k < steps; k += 16) {
    Part a[4], b[across];
    for (int m = 0; m < 4; ++m) a[m] = *(const Part *)&tileA[row + 16 * m][k + start];
    for (int n = 0; n < across; ++n) b[n] = *(const Part *)&tileB[column + 16 * n][k + start];
#pragma unroll
    for (int i = 0; i < 4 * across; ++i) sums[i] = PRODUCT(a[i / across], b[i % across], sums[i]);
  }
  __builtin_memcpy(out + 64 * threadIdx.x, sums, sizeof sums);
}
