// RUN: %fixture
// Two tails written as loops: one loop drops its barrier once the gap fits in a warp, the other
// runs inside the first warp. The combining step is neither commutative nor associative.
#include "check.h"

constexpr int kThreads = 128;

__host__ __device__ unsigned fold(unsigned left, unsigned right) { return left * 33 ^ right * 5; }

__global__ void barrierWhileWide(const unsigned *in, unsigned *out) {
  __shared__ volatile unsigned cells[kThreads];
  cells[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (unsigned gap = blockDim.x / 2; gap > 0; gap >>= 1) {
    if (threadIdx.x < gap) cells[threadIdx.x] = fold(cells[threadIdx.x], cells[threadIdx.x + gap]);
    if (gap > 32) __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = cells[0];
}

__global__ void loopInFirstWarp(const unsigned *in, unsigned *out) {
  __shared__ unsigned cells[kThreads];
  cells[threadIdx.x] = in[blockIdx.x * kThreads + threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 64) cells[threadIdx.x] = fold(cells[threadIdx.x], cells[threadIdx.x + 64]);
  __syncthreads();
  if (threadIdx.x >= 32) return;
  volatile unsigned *mine = cells + threadIdx.x;
  for (int gap = 32; gap > 0; gap /= 2) *mine = fold(*mine, mine[gap]);
  if (threadIdx.x == 0) out[blockIdx.x] = *mine;
}

int main() {
  const int blocks = 4;
  auto in = sample<unsigned>(blocks * kThreads, 0, 100000), tree = in;
  std::vector<unsigned> want;
  for (int base = 0; base < blocks * kThreads; base += kThreads) {
    for (int gap = kThreads / 2; gap > 0; gap /= 2)
      for (int i = base; i < base + gap; i++) tree[i] = fold(tree[i], tree[i + gap]);
    want.push_back(tree[base]);
  }

  Buffer<unsigned> dIn(in), dFirst(blocks, 0), dSecond(blocks, 0);
  barrierWhileWide<<<blocks, kThreads>>>(dIn.ptr, dFirst.ptr);
  CHECK(cudaGetLastError());
  loopInFirstWarp<<<blocks, kThreads>>>(dIn.ptr, dSecond.ptr);
  CHECK(cudaGetLastError());
  dFirst.expect("barrierWhileWide", want);
  dSecond.expect("loopInFirstWarp", want);
  puts("PASS");
}

// FINDING: warning: {{.*}} [warp-tail]
// FINDING: warning: {{.*}} [warp-tail]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: if (threadIdx.x < gap) cells
// CHECK-NEXT: {{^}}    __syncthreads();
// CHECK: if (threadIdx.x >= 32) return;
// CHECK: const auto peer = mine[gap];
// CHECK-NEXT: wavelift::syncwarp();
// CHECK-NEXT: *mine = fold(*mine, peer);
// CHECK-NEXT: wavelift::syncwarp();
