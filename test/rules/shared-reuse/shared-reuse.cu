// RUN: %fixture
// Each kernel gives every thread its block's sum, twice or more over, through reused memory.
#include "check.h"
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

constexpr int kThreads = 128;
#define MINE in[blockIdx.x * kThreads + threadIdx.x]
#define RESULT out[blockIdx.x * kThreads + threadIdx.x]

// FINDING-COUNT-9: warning: '{{.*}}' is {{.*}} while another warp may still be {{.*}} [shared-reuse]
// FINDING-NOT: {{warning|error}}:

// CHECK-LABEL: int readsInReturn(
// CHECK:      const auto result = s[0];
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: return result;
__device__ int readsInReturn(int v) {
  __shared__ int s[kThreads];
  s[threadIdx.x] = v;
  __syncthreads();
  for (int gap = kThreads / 2; gap > 0; gap /= 2) {
    if (threadIdx.x < gap) s[threadIdx.x] += s[threadIdx.x + gap];
    __syncthreads();
  }
  return s[0];
}
__global__ void inLoop(const int *in, int *out, int rounds) {
  int total = 0;
  for (int r = 0; r < rounds; r++) total += readsInReturn(MINE);
  RESULT = total / rounds;
}

// CHECK-LABEL: void tiles(
// CHECK:      total += tile[k];
// CHECK-NEXT: __syncthreads();
__global__ void tiles(const int *in, int *out, int rounds) {
  extern __shared__ int tile[];
  int total = 0;
  for (int r = 0; r < rounds; r++) {
    tile[threadIdx.x] = MINE;
    __syncthreads();
    for (int k = 0; k < blockDim.x; k++) total += tile[k];
  }
  RESULT = total / rounds;
}

// CHECK-LABEL: struct Summer
// CHECK:      total += cells[k];
// CHECK-NEXT: __syncthreads();
struct Summer {
  int *cells;
  __device__ explicit Summer(void *memory) : cells(static_cast<int *>(memory)) {}
  __device__ int sum(cg::thread_block block, int v) const {
    cells[block.thread_rank()] = v;
    block.sync();
    int total = 0;
    for (int k = 0; k < kThreads; k++) total += cells[k];
    return total;
  }
};
__global__ void inClass(const int *in, int *out, int) {
  __shared__ __align__(4) char bytes[kThreads * 4];
  Summer summer(bytes);
  int once = summer.sum(cg::this_thread_block(), MINE);
  RESULT = summer.sum(cg::this_thread_block(), 2 * MINE) - once;
}

// CHECK-LABEL: void inLambda(
// CHECK:      int seen = total;
// CHECK-NEXT: __syncthreads();
__global__ void inLambda(const int *in, int *out, int) {
  __shared__ int total;
  auto sum = [&](int v) {
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, v);
    __syncthreads();
    int seen = total;
    return seen;
  };
  int once = sum(MINE);
  RESULT = sum(2 * MINE) - once;
}

// The slot that is read depends on data.
// CHECK-LABEL: void gathers(
// CHECK:      total += table[
// CHECK-NEXT: __syncthreads();
__global__ void gathers(const int *in, int *out, int rounds) {
  __shared__ int table[kThreads];
  int total = 0;
  for (int r = 0; r < rounds; r++) {
    table[threadIdx.x] = MINE;
    __syncthreads();
    for (int k = 0; k < kThreads; k++) total += table[(MINE + k) % kThreads];
  }
  RESULT = total / rounds;
}

// Two declarations of dynamic memory are one buffer.
// CHECK-LABEL: void twoViews(
// CHECK:      total += whole[k];
// CHECK-NEXT: __syncthreads();
__global__ void twoViews(const int *in, int *out, int) {
  extern __shared__ int whole[];
  extern __shared__ float real[];
  whole[threadIdx.x] = MINE;
  __syncthreads();
  int total = 0;
  for (int k = 0; k < kThreads; k++) total += whole[k];
  real[threadIdx.x] = total;
  RESULT = real[threadIdx.x];
}

// One statement both reads and overwrites the slots.
// CHECK-LABEL: void scanInPlace(
// CHECK:      const auto peer = t >= gap ? s[t - gap] : 0;
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: if (t >= gap) s[t] += peer;
__global__ void scanInPlace(const int *in, int *out, int) {
  __shared__ int s[kThreads];
  int t = threadIdx.x;
  s[t] = MINE;
  __syncthreads();
  for (int gap = 1; gap < kThreads; gap *= 2) {
    if (t >= gap) s[t] += s[t - gap];
    __syncthreads();
  }
  RESULT = s[kThreads - 1];
}

// CHECK-LABEL: #define BLOCK_SUM
// CHECK:      total += s[k]; {{\\}}
// CHECK-NEXT: __syncthreads(); {{\\}}
#define BLOCK_SUM(total, v)                            \
  do {                                                 \
    s[threadIdx.x] = (v);                              \
    __syncthreads();                                   \
    for (int k = 0; k < kThreads; k++) total += s[k];  \
  } while (0)
__global__ void inMacro(const int *in, int *out, int rounds) {
  __shared__ int s[kThreads];
  int total = 0;
  for (int r = 0; r < rounds; r++) BLOCK_SUM(total, MINE);
  RESULT = total / rounds;
}

// The block leaves together, so the barrier is reached by all that remain.
// CHECK-LABEL: void afterUniformExit(
// CHECK:      int total = shared[1];
// CHECK-NEXT: __syncthreads();
__global__ void afterUniformExit(const int *in, int *out, int rounds) {
  __shared__ int shared[2];
  if (blockIdx.x >= rounds) return;
  if (threadIdx.x == 0) shared[1] = 0;
  __syncthreads();
  atomicAdd(&shared[1], MINE);
  __syncthreads();
  int total = shared[1];
  if (threadIdx.x == 64) shared[1] = 7;
  RESULT = total;
}

// None of the rest gains a barrier.
// CHECK-LABEL: void doubleBuffered(
// CHECK-COUNT-6: __syncthreads
// CHECK-NOT: sync
__global__ void doubleBuffered(const int *in, int *out, int rounds) {
  __shared__ int s[2][kThreads];
  int total = 0;
  for (int r = 0; r < rounds; r++) {
    s[r & 1][threadIdx.x] = MINE;
    __syncthreads();
    for (int k = 0; k < kThreads; k++) total += s[r & 1][k];
  }
  RESULT = total / rounds;
}

__global__ void skipsNeedlessBarriers(const int *in, int *out, int rounds) {
  __shared__ int a[kThreads], b[kThreads];
  int total = 0;
  for (int r = 0; r < rounds; r++) {
    if (r > 0) __syncthreads();
    a[threadIdx.x] = MINE;
    __syncthreads();
    for (int k = 0; k < kThreads; k++) total += a[k];
  }
  for (int r = 0; r < rounds; r++) {
    b[threadIdx.x] = MINE;
    __syncthreads();
    for (int k = 0; k < kThreads; k++) total += b[k];
    if (r + 1 < rounds) __syncthreads();
  }
  RESULT = total / rounds / 2;
}

__global__ void partitioned(const int *in, int *out, int rounds) {
  extern __shared__ int pool[];
  int *second = pool + rounds * blockDim.x;
  pool[threadIdx.x] = MINE;
  __syncthreads();
  second[threadIdx.x] = 0;
  for (int k = 0; k < blockDim.x; k++) second[threadIdx.x] += pool[k];
  RESULT = second[threadIdx.x];
}

int main() {
  const int blocks = 2, n = blocks * kThreads, rounds = 3;
  auto values = sample<int>(n, 0, 1000);
  std::vector<int> want(n);
  for (int i = 0; i < n; i++)
    for (int k = 0; k < kThreads; k++) want[i] += values[i - i % kThreads + k];
  Buffer<int> in(values);
#define RUN(kernel)                                                         \
  {                                                                         \
    Buffer<int> out(n, -1);                                                 \
    kernel<<<blocks, kThreads, 16 * kThreads>>>(in.ptr, out.ptr, rounds);   \
    out.expect(#kernel, want);                                              \
  }
  RUN(inLoop) RUN(tiles) RUN(inClass) RUN(inLambda) RUN(gathers) RUN(twoViews) RUN(scanInPlace)
  RUN(inMacro) RUN(afterUniformExit) RUN(doubleBuffered) RUN(skipsNeedlessBarriers) RUN(partitioned)
  puts("PASS");
}
