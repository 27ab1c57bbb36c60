// RUN: %fixture
// A reduction with a barrier after every step down to one value, in a loop whose trip count is the
// same for the whole block. It assumes nothing about warps and needs no further barrier.
#include "check.h"

constexpr int kThreads = 128;

__global__ void rowSums(const int *in, int rows, int cols, int *out) {
  __shared__ int cells[kThreads];
  int t = threadIdx.x;
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    int sum = 0;
    for (int c = t; c < cols; c += kThreads) sum += in[row * cols + c];
    cells[t] = sum;
    __syncthreads();
    for (int gap = kThreads / 2; gap > 0; gap /= 2) {
      if (t < gap) cells[t] += cells[t + gap];
      __syncthreads();
    }
    if (t == 0) out[row] = cells[0];
  }
}

int main() {
  const int rows = 8, cols = 300;
  auto in = sample<int>(rows * cols, -400, 1000);
  std::vector<int> want(rows);
  for (int i = 0; i < rows * cols; i++) want[i / cols] += in[i];

  Buffer<int> dIn(in), dOut(rows, -1);
  rowSums<<<3, kThreads>>>(dIn.ptr, rows, cols, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("sum", want);
  puts("PASS");
}

// FINDING-NOT: {{warning|error|remark}}:
// CHECK-COUNT-2: __syncthreads
// CHECK-NOT: sync
