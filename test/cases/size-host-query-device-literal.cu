// RUN: %fixture
// FINDING: remark: 'addRowSums' is pinned to 32-lane warps: this value would differ at 64 lanes
// The host plans the launch from cudaDeviceProp::warpSize, kept in a struct, while the kernel has
// 32 built in. Each row must be accumulated exactly once.
#include "check.h"

#define LANES 32
#define ROWS_PER_BLOCK 4

__global__ void addRowSums(const int *in, int rows, int cols, int *totals) {
  int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.x / LANES;
  int lane = threadIdx.x % LANES;
  if (row >= rows) return;
  int sum = 0;
  for (int c = lane; c < cols; c += LANES) sum += in[row * cols + c];
  for (int d = LANES / 2; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (lane == 0) atomicAdd(&totals[row], sum);
}

struct Plan {
  int blocks, threads;
};

static Plan planFor(int rows) {
  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  return {(rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK, ROWS_PER_BLOCK * prop.warpSize};
}

int main() {
  const int rows = 23, cols = 90;
  auto in = sample<int>(rows * cols, 1, 400);
  auto start = sample<int>(rows, 0, 50, 5), want = start;
  for (int i = 0; i < rows * cols; i++) want[i / cols] += in[i];

  Buffer<int> dIn(in), dTotals(start);
  Plan plan = planFor(rows);
  addRowSums<<<plan.blocks, plan.threads>>>(dIn.ptr, rows, cols, dTotals.ptr);
  CHECK(cudaGetLastError());
  dTotals.expect("total", want);
  puts("PASS");
}
