// RUN: %fixture --target=amd,spirv --flags=--strict-barriers
// Barriers inside a grid-stride loop over elements, one element per 32-thread z slice. In the last
// pass only some slices have work. The output is accumulated, so no element may be done twice.
#include "check.h"

constexpr int kNodes = 32, kSlices = 4;

__global__ void addDifferences(int elements, const int *in, int *out) {
  __shared__ int nodes[kSlices][kNodes];
  for (int e = blockIdx.x * blockDim.z + threadIdx.z; e < elements; e += gridDim.x * blockDim.z) {
    nodes[threadIdx.z][threadIdx.x] = in[e * kNodes + threadIdx.x];
    __syncthreads();
    int right = nodes[threadIdx.z][(threadIdx.x + 1) % kNodes];
    int opposite = nodes[threadIdx.z][kNodes - 1 - threadIdx.x];
    __syncthreads();
    out[e * kNodes + threadIdx.x] += 2 * right - opposite;
  }
}

int main() {
  const int blocks = 2, capacity = 24;
  for (int elements : {17, 19, 22}) {
    auto in = sample<int>(elements * kNodes, -100, 400, elements);
    auto start = sample<int>(capacity * kNodes, 0, 50), want = start;
    for (int i = 0; i < elements * kNodes; i++) {
      int node = i % kNodes, base = i - node;
      want[i] += 2 * in[base + (node + 1) % kNodes] - in[base + kNodes - 1 - node];
    }

    Buffer<int> dIn(in), dOut(start);
    addDifferences<<<blocks, dim3(kNodes, 1, kSlices)>>>(elements, dIn.ptr, dOut.ptr);
    CHECK(cudaGetLastError());
    dOut.expect("out", want);
  }
  puts("PASS");
}

// FINDING: warning: {{.*}} [divergent-barrier]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: for (int first = blockIdx.x * blockDim.z; first < elements;
// CHECK-NEXT: const int e = first + threadIdx.z;
// CHECK-NEXT: const bool active = e < elements;
// CHECK: if (active) out[
