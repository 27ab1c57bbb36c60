// Groups of threads leave early, and the rest reuse a buffer in a loop that has barriers already.
// RUN: %fixture
#include "check.h"

__device__ void sumUp(int *slots, int own) {
  __syncthreads();
  for (int gap = 64; gap > 0; gap /= 2) {
    if (own < gap) slots[own] += slots[own + gap];
    __syncthreads();
  }
}

// FINDING: warning: {{.*}} [shared-reuse]
// CHECK-COUNT-3: __syncthreads();
// CHECK-NOT: __syncthreads();
__global__ void sums(const int *finished, int *out, int rounds) {
  __shared__ int all[256];
  const int group = threadIdx.x / 128, own = threadIdx.x % 128;
  if (finished[group]) return;
  int *slots = all + group * 128;
  for (int round = 0; round < rounds; ++round) {
    slots[own] = round + 1;
    sumUp(slots, own);
    out[threadIdx.x] += slots[0];
  }
}

int main() {
  Buffer<int> finished(std::vector<int>{0, 1}), out(256, 0);
  sums<<<1, 256>>>(finished.ptr, out.ptr, 3);
  out.expect("sums", std::vector<int>(128, 6 * 128));
  puts("PASS");
}
