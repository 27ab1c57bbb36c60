// RUN: %fixture --target=amd,spirv --flags=--strict-barriers
// Whole 32-thread rows return before a barrier, either past the end or because they are switched
// off. The remaining rows exchange data across that barrier; the others must write nothing.
#include "check.h"

constexpr int kCols = 32, kRowsPerBlock = 8;

__global__ void subtractFirstRow(const int *in, const int *enabled, int rows, int *out) {
  __shared__ int tile[kRowsPerBlock][kCols];
  int row = blockIdx.x * kRowsPerBlock + threadIdx.y;
  if (row >= rows) return;
  tile[threadIdx.y][threadIdx.x] = in[row * kCols + threadIdx.x];
  if (threadIdx.y > 0 && !enabled[row]) return;
  __syncthreads();
  int flipped = kCols - 1 - threadIdx.x;
  out[row * kCols + threadIdx.x] = 3 * tile[threadIdx.y][flipped] - tile[0][threadIdx.x];
}

int main() {
  const int rows = 19, blocks = 3, capacity = blocks * kRowsPerBlock;
  auto in = sample<int>(rows * kCols, 0, 2000);
  std::vector<int> enabled(rows, 1), want(capacity * kCols, -7777);
  for (int row : {1, 4, 10, 11, 15}) enabled[row] = 0;
  for (int row = 0; row < rows; row++) {
    int first = row - row % kRowsPerBlock;
    for (int c = 0; c < kCols && enabled[row]; c++)
      want[row * kCols + c] = 3 * in[row * kCols + kCols - 1 - c] - in[first * kCols + c];
  }

  Buffer<int> dIn(in), dEnabled(enabled), dOut(capacity * kCols, -7777);
  subtractFirstRow<<<blocks, dim3(kCols, kRowsPerBlock)>>>(dIn.ptr, dEnabled.ptr, rows, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("out", want);
  puts("PASS");
}

// FINDING: warning: {{.*}} [divergent-barrier]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: bool active = row < rows;
// CHECK: active = false;
// CHECK: __syncthreads();
// CHECK-NEXT: if (!active) return;
