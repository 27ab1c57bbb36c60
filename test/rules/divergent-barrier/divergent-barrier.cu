// RUN: %fixture --target=amd,spirv --flags=--strict-barriers
// Each kernel adds to every row its mirror image, one row to a slice of the block. The rows do not
// fill the last block, and a row that was done twice, or a write past the end, would show.
#include "check.h"

constexpr int kCols = 32, kSlices = 4;
#define AT(row) (row) * kCols + threadIdx.x

// FINDING-COUNT-10: warning: not every thread of the block reaches this barrier, so the kernel hangs on SPIR-V [divergent-barrier]
// FINDING-NOT: {{warning|error}}:

// CHECK-LABEL: int mirror(int v, bool active = true);
// CHECK-NEXT:  int mirror(int v, bool active) {
// CHECK:       if (active) tile[threadIdx.y][threadIdx.x] = v;
__device__ int mirror(int v);
__device__ int mirror(int v) {
  __shared__ int tile[kSlices][kCols];
  __syncthreads();
  tile[threadIdx.y][threadIdx.x] = v;
  __syncthreads();
  return tile[threadIdx.y][kCols - 1 - threadIdx.x];
}

// CHECK-LABEL: void startInVariable(
// CHECK:      for (int first = blockIdx.x * blockDim.y; first < rows; first += stride) {
// CHECK-NEXT:   const int row = first + threadIdx.y;
// CHECK-NEXT:   const bool active = row < rows;
// CHECK-NEXT:   const auto result = mirror(active ? in[AT(row)] : 0, active);
// CHECK-NEXT:   if (active) out[AT(row)] += result;
__global__ void startInVariable(const int *in, int *out, int rows) {
  const int start = threadIdx.y + blockIdx.x * blockDim.y, stride = gridDim.x * blockDim.y;
  for (int row = start; row < rows; row += stride) out[AT(row)] += mirror(in[AT(row)]);
}

// CHECK-LABEL: void ownRange(
// CHECK:      for (int row = begin; __syncthreads_or(row < end); ++row) {
__global__ void ownRange(const int *in, int *out, int rows) {
  const int begin = (blockIdx.x * kSlices + threadIdx.y) * 2, end = min(begin + 2, rows);
  for (int row = begin; row < end; ++row) {
    int v = mirror(in[AT(row)]);
    out[AT(row)] += v;
  }
}

// CHECK-LABEL: void whileLoop(
// CHECK:      while (__syncthreads_or(row < rows)) {
__global__ void whileLoop(const int *in, int *out, int rows) {
  int row = blockIdx.x * kSlices + threadIdx.y;
  while (row < rows) {
    int v = mirror(in[AT(row)]);
    out[AT(row)] += v;
    row += gridDim.x * kSlices;
  }
}

// CHECK-LABEL: void counterOutside(
// CHECK:      for (; __syncthreads_or(row < rows); row = row + gridDim.x * kSlices) {
// CHECK:        int pair[2] = {active ? in[AT(row)] : 0, 0};
__global__ void counterOutside(const int *in, int *out, int rows) {
  int row = blockIdx.x * kSlices + threadIdx.y;
  for (; row < rows; row = row + gridDim.x * kSlices) {
    int pair[2] = {in[AT(row)], 0};
    pair[1] = mirror(pair[0]);
    out[AT(row)] += pair[1];
  }
}

// CHECK-LABEL: void continues(
// CHECK:      const bool active = row < rows;
// CHECK:      if (!active) continue;
__global__ void continues(const int *in, int *out, int rows) {
  for (int base = blockIdx.x * kSlices; base < rows; base += gridDim.x * kSlices) {
    int row = base + threadIdx.y;
    if (row >= rows) continue;
    int v = mirror(in[AT(row)]);
    out[AT(row)] += v;
  }
}

// CHECK-LABEL: void breaks(
// CHECK:      bool active = true;
// CHECK:      if (active && row >= rows) active = false;
__global__ void breaks(const int *in, int *out, int rows) {
  for (int base = blockIdx.x * kSlices; base < rows; base += gridDim.x * kSlices) {
    int row = base + threadIdx.y;
    if (row >= rows) break;
    out[AT(row)] += mirror(in[AT(row)]);
  }
}

// CHECK-LABEL: void branches(
// CHECK-NOT:  if (row < rows) {
// CHECK:      {{^}}  __syncthreads();
__global__ void branches(const int *in, int *out, int rows) {
  __shared__ int tile[kSlices][kCols];
  int row = blockIdx.x * kSlices + threadIdx.y;
  if (row < rows) {
    tile[threadIdx.y][threadIdx.x] = in[AT(row)];
    __syncthreads();
    out[AT(row)] += tile[threadIdx.y][kCols - 1 - threadIdx.x];
  }
}

// The loop's bound is computed after some threads have left.
// CHECK-LABEL: void returnsBeforeLoop(
// CHECK:      const bool active = row < rows;
__global__ void returnsBeforeLoop(const int *in, int *out, int rows) {
  int row = blockIdx.x * kSlices + threadIdx.y;
  if (row >= rows) {
    return;
  }
  const int turns = rows % 2 * 2 + 1;
  int v = in[AT(row)];
  for (int turn = 0; turn < turns; turn++) v = mirror(v);
  out[AT(row)] += v;
}

// CHECK-LABEL: void addRow(
// CHECK:      const bool active = row < rows;
__device__ void addRow(const int *in, int *out, int row, int rows) {
  if (row >= rows) return;
  int v = mirror(in[AT(row)]);
  out[AT(row)] += v;
}
__global__ void returnsInHelper(const int *in, int *out, int rows) {
  addRow(in, out, blockIdx.x * kSlices + threadIdx.y, rows);
}

// Idle trips must not add to a total that outlives the loop.
// CHECK-LABEL: void accumulates(
// CHECK:      done++;
__global__ void accumulates(const int *in, int *out, int rows) {
  int done = 0, last = 0;
  for (int row = blockIdx.x * kSlices + threadIdx.y; row < rows; row += gridDim.x * kSlices) {
    last = mirror(in[AT(row)]);
    done++;
  }
  if (done) out[AT(blockIdx.x * kSlices + threadIdx.y)] += last * done;
}

// A loop that is already padded, and a test that the whole block agrees on, stay as they are.
// CHECK-LABEL: void padded(
// CHECK-NOT:  active
// CHECK-LABEL: int main(
__global__ void padded(const int *in, int *out, int rows) {
  if ((blockIdx.x * blockDim.y + threadIdx.y) / kSlices * kSlices >= rows) return;
  const int stride = gridDim.x * blockDim.y, bound = stride * ((rows + stride - 1) / stride);
  for (int row = blockIdx.x * blockDim.y + threadIdx.y; row < bound; row += stride) {
    int v = mirror(in[AT(min(row, rows - 1))]);
    if (row < rows) out[AT(row)] += v;
  }
}

int main() {
  const int rows = 13, capacity = 16 * kCols;
  auto values = sample<int>(rows * kCols, 0, 1000), start = sample<int>(capacity, 0, 50, 2), want = start;
  for (int i = 0; i < rows * kCols; i++) want[i] += values[i - i % kCols + kCols - 1 - i % kCols];
  Buffer<int> in(values);
#define RUN(kernel, blocks)                                             \
  {                                                                     \
    Buffer<int> out(start);                                             \
    kernel<<<blocks, dim3(kCols, kSlices)>>>(in.ptr, out.ptr, rows);    \
    out.expect(#kernel, want);                                          \
  }
  RUN(startInVariable, 2) RUN(ownRange, 2) RUN(whileLoop, 2) RUN(continues, 2) RUN(breaks, 2)
  RUN(counterOutside, 2)
  RUN(branches, 4) RUN(returnsBeforeLoop, 4) RUN(returnsInHelper, 4) RUN(accumulates, 4) RUN(padded, 3)
  puts("PASS");
}
