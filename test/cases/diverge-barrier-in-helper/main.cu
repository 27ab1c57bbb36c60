// RUN: %fixture --target=amd,spirv --flags=--strict-barriers
// The element loop has a different trip count per z slice but shows no barrier: they are two calls
// down, in a header. The only global side effect is an atomic that is also inside a helper.
#include "check.h"
#include "element.cuh"

constexpr int kNodes = 32, kSlices = 3;

__global__ void assemble(int elements, const double *matrix, const double *in, double *out) {
  extern __shared__ double pool[];
  Slice slice;
  slice.node = threadIdx.x;
  slice.scratch = pool + threadIdx.z * kNodes;
  for (int e = blockIdx.x * blockDim.z + threadIdx.z; e < elements; e += gridDim.x * blockDim.z) {
    double v = in[e * kNodes + slice.node];
    applyPower<kNodes, 2>(slice, matrix, v);
    scatter<kNodes>(slice, e, v, out);
  }
}

int main() {
  const int elements = 10, capacity = 12 * kNodes;
  auto matrix = sample<double>(kNodes * kNodes, -4, 5);
  auto in = sample<double>(elements * kNodes, -50, 50, 2);
  std::vector<double> want(capacity);
  for (int e = 0; e < elements; e++) {
    std::vector<double> once(kNodes);
    for (int i = 0; i < kNodes * kNodes; i++)
      once[i / kNodes] += matrix[i] * in[e * kNodes + i % kNodes];
    for (int i = 0; i < kNodes * kNodes; i++)
      want[e * (kNodes - 1) + i / kNodes] += matrix[i] * once[i % kNodes];
  }

  Buffer<double> dMatrix(matrix), dIn(in), dOut(capacity, 0);
  size_t bytes = kSlices * kNodes * sizeof(double);
  assemble<<<2, dim3(kNodes, 1, kSlices), bytes>>>(elements, dMatrix.ptr, dIn.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("out", want);
  puts("PASS");
}

// FINDING: warning: {{.*}} [divergent-barrier]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: applyPower<kNodes, 2>(slice, matrix, v, active);
// CHECK-NEXT: if (active) scatter
// CHECK: double v, bool active = true) {
