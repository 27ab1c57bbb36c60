// RUN: %fixture
// FINDING-COUNT-2: warning: this array has a slot for each lane
// CHECK: __shared__ int sum[wavelift::max_warp_size];
// Shared arrays of [32] have one slot per lane, indexed by threadIdx.x in a block whose x extent
// is the queried warp size. They must be as long as a warp is wide.
#include "check.h"

__global__ void columnMoments(const int *in, int rows, int cols, int *sums, int *squares) {
  __shared__ int sum[32];
  __shared__ int square[32];
  for (int first = 0; first < cols; first += warpSize) {
    int col = first + threadIdx.x;
    if (threadIdx.y == 0) sum[threadIdx.x] = square[threadIdx.x] = 0;
    __syncthreads();
    for (int row = threadIdx.y; row < rows && col < cols; row += blockDim.y) {
      int v = in[row * cols + col];
      atomicAdd(&sum[threadIdx.x], v);
      atomicAdd(&square[threadIdx.x], v * v);
    }
    __syncthreads();
    if (threadIdx.y == 0 && col < cols) {
      sums[col] = sum[threadIdx.x];
      squares[col] = square[threadIdx.x];
    }
  }
}

int main() {
  const int rows = 21, cols = 150;
  auto in = sample<int>(rows * cols, -30, 60);
  std::vector<int> sums(cols), squares(cols);
  for (int i = 0; i < rows * cols; i++) sums[i % cols] += in[i], squares[i % cols] += in[i] * in[i];

  int lanes = 0;
  CHECK(cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0));
  dim3 block;
  block.x = lanes;
  block.y = 256 / lanes;
  Buffer<int> dIn(in), dSums(cols, -1), dSquares(cols, -1);
  columnMoments<<<1, block>>>(dIn.ptr, rows, cols, dSums.ptr, dSquares.ptr);
  CHECK(cudaGetLastError());
  dSums.expect("sum", sums);
  dSquares.expect("square", squares);
  puts("PASS");
}
