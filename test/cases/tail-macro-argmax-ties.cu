// RUN: %fixture
// An argmax over two non-volatile shared arrays ends in guarded macro steps with no barrier. The
// data is full of ties, and which index wins depends on the exact pairs compared and their order.
#include "check.h"

constexpr int kThreads = 256;

#define KEEP_BETTER(gap)                   \
  if (t < (gap) && t + (gap) < count) {    \
    if (score[t + (gap)] > score[t]) {     \
      score[t] = score[t + (gap)];         \
      owner[t] = owner[t + (gap)];         \
    }                                      \
  }

__global__ void argmax(const float *in, int count, int *winners) {
  extern __shared__ float score[];
  __shared__ int owner[kThreads];
  int t = threadIdx.x;
  score[t] = t < count ? in[blockIdx.x * count + t] : -1.0f;
  owner[t] = t;
  __syncthreads();
  for (int gap = blockDim.x / 2; gap > 32; gap /= 2) {
    KEEP_BETTER(gap);
    __syncthreads();
  }
  KEEP_BETTER(32);
  KEEP_BETTER(16);
  KEEP_BETTER(8);
  KEEP_BETTER(4);
  KEEP_BETTER(2);
  KEEP_BETTER(1);
  if (t == 0) winners[blockIdx.x] = owner[0];
}

int main() {
  const int rows = 24, count = 230;
  auto in = sample<float>(rows * count, 0, 60);
  std::vector<int> want(rows), best(count);
  for (int row = 0; row < rows; row++) {
    const float *score = &in[row * count];
    for (int t = 0; t < count; t++) best[t] = t;
    for (int gap = kThreads / 2; gap > 0; gap /= 2)
      for (int t = 0; t < gap && t + gap < count; t++)
        if (score[best[t + gap]] > score[best[t]]) best[t] = best[t + gap];
    want[row] = best[0];
  }

  Buffer<float> dIn(in);
  Buffer<int> dWinners(rows, -1);
  argmax<<<rows, kThreads, kThreads * sizeof(float)>>>(dIn.ptr, count, dWinners.ptr);
  CHECK(cudaGetLastError());
  dWinners.expect("winner", want);
  puts("PASS");
}

// FINDING: warning: {{.*}} [warp-tail]
// FINDING-NOT: {{warning|error|remark}}:
// CHECK: KEEP_BETTER(32);
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: KEEP_BETTER(16);
// CHECK: KEEP_BETTER(2);
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: KEEP_BETTER(1);
