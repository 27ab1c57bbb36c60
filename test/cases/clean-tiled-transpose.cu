// RUN: %fixture
// A transpose through a padded 32 x 33 shared tile in 32 x 8 blocks, with ragged edges. The 32 is
// a tile size, and the one barrier already separates all writes from all reads.
#include "check.h"

#define TILE 32
#define TILE_ROWS 8

__global__ void transpose(const float *in, int rows, int cols, float *out) {
  __shared__ float tile[TILE][TILE + 1];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  for (int dy = 0; dy < TILE; dy += TILE_ROWS)
    if (x < cols && y + dy < rows) tile[threadIdx.y + dy][threadIdx.x] = in[(y + dy) * cols + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE + threadIdx.y;
  for (int dy = 0; dy < TILE; dy += TILE_ROWS)
    if (x < rows && y + dy < cols) out[(y + dy) * rows + x] = tile[threadIdx.x][threadIdx.y + dy];
}

int main() {
  const int rows = 45, cols = 70;
  auto in = sample<float>(rows * cols, 0, 100000);
  std::vector<float> want(rows * cols);
  for (int i = 0; i < rows * cols; i++) want[i % cols * rows + i / cols] = in[i];

  Buffer<float> dIn(in), dOut(rows * cols, -1);
  dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose<<<grid, dim3(TILE, TILE_ROWS)>>>(dIn.ptr, rows, cols, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("out", want);
  puts("PASS");
}

// FINDING-NOT: {{warning|error|remark}}:
// CHECK-COUNT-1: __syncthreads
// CHECK-NOT: sync
