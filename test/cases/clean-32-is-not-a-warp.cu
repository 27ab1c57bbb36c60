// RUN: %fixture
// A 32 x 32 tiled matrix product and a hash of its result. Here 32, 31, 5 and 0xffffffff are a tile
// edge, word widths and a sentinel; none of them describes a warp, so none of them may change.
#include "check.h"

constexpr int kSize = 64;

__host__ __device__ unsigned scramble(unsigned v, unsigned position) {
  unsigned turn = position & 31;
  unsigned long long wide = (unsigned long long)v << turn;
  return v % 32 == 0 ? 0xffffffff : unsigned((wide & 0xffffffff) | wide >> 32) + (position >> 5);
}

__global__ void multiply(const unsigned *a, const unsigned *b, unsigned *out) {
  __shared__ unsigned left[32][32], right[32][32];
  int x = threadIdx.x % 32, y = threadIdx.x / 32;
  int col = blockIdx.x * 32 + x, row = blockIdx.y * 32 + y;
  unsigned dot = 0;
  for (int start = 0; start < kSize; start += 32) {
    left[y][x] = a[row * kSize + start + x];
    right[y][x] = b[(start + y) * kSize + col];
    __syncthreads();
    for (int k = 0; k < 32; k++) dot += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[row * kSize + col] = scramble(dot, row * kSize + col);
}

int main() {
  const int n = kSize * kSize;
  auto a = sample<unsigned>(n, 0, 200), b = sample<unsigned>(n, 0, 200, 2);
  std::vector<unsigned> want(n);
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < kSize; k++) want[i] += a[i - i % kSize + k] * b[k * kSize + i % kSize];
    want[i] = scramble(want[i], i);
  }

  Buffer<unsigned> dA(a), dB(b), dOut(n, 0);
  multiply<<<dim3(kSize / 32, kSize / 32), 32 * 32>>>(dA.ptr, dB.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("out", want);
  puts("PASS");
}

// FINDING-NOT: {{warning|error|remark}}:
// CHECK-COUNT-2: __syncthreads
// CHECK-NOT: sync
