// RUN: %fixture
#include "check.h"

// The threads of a row, which spans warps, divide it by one of its own elements.
__global__ void normalise(int *matrix, const int *pivots) {
  __shared__ int rows[2 * 128];
  __shared__ int pivot[1];
  const int column = threadIdx.x, row = threadIdx.y;
  rows[row * 128 + column] = matrix[row * 128 + column];
  if (row == 0 && column == 0) pivot[0] = pivots[0];
  __syncthreads();
  if (row == 1) {
    rows[row * 128 + column] = rows[row * 128 + column] / rows[row * 128 + pivot[0]];
    // FINDING: :[[@LINE-1]]:{{.*}}warning:
  }
  __syncthreads();
  matrix[row * 128 + column] = rows[row * 128 + column];
}
// CHECK: const auto peer = {{.*}}rows[row * 128 + pivot[0]]
// CHECK-NEXT: __syncthreads();

// An index with an unknown start and limit stays in its own part of the buffer.
__constant__ unsigned limits[2];
__global__ void parts(int *out) {
  __shared__ int buffer[2 * 63];
  int *first = buffer, *second = first + 63;
  const unsigned start = (limits[0] == 0) * 6;
  for (unsigned i = threadIdx.x + start; i < limits[1]; i += blockDim.x) second[i] = out[i];
  for (unsigned i = threadIdx.x + start; i < limits[1]; i += blockDim.x) first[i] = second[i] + 1;
  __syncthreads();
  out[threadIdx.x] = first[7];
}
// CHECK: second[i] = out[i];
// CHECK-NEXT: first[i] = second[i] + 1;

int main() {
  int *matrix, *pivots;
  cudaMallocManaged(&matrix, 256 * sizeof *matrix);
  cudaMallocManaged(&pivots, sizeof *pivots);
  for (int i = 0; i < 256; ++i) matrix[i] = 3 * (i % 128);
  *pivots = 1;
  normalise<<<1, dim3(128, 2)>>>(matrix, pivots);
  const unsigned sizes[] = {0, 63};
  cudaMemcpyToSymbol(limits, sizes, sizeof sizes);
  parts<<<1, 64>>>(matrix);
  cudaDeviceSynchronize();
  bool ok = matrix[0] == 22;
  for (int i = 0; i < 128; ++i) ok &= matrix[128 + i] == i;
  puts(ok ? "PASS" : "FAIL");
}
