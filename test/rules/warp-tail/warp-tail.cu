// RUN: %fixture
// RUN: %fixture --style=dual --text-only
// Tails of many shapes. Each folds a block's values with an operation that is neither commutative
// nor associative, so any change of pairs or of their order shows.
#include "check.h"

constexpr int kThreads = 128;
__host__ __device__ unsigned fold(unsigned left, unsigned right) { return left * 33 ^ right * 5; }

// Leaves 64 values in `s`.
__device__ void start(unsigned *s, const unsigned *in) {
  s[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 64) s[threadIdx.x] = fold(s[threadIdx.x], s[threadIdx.x + 64]);
  __syncthreads();
}

// FINDING: warning: 's' is overwritten while {{.*}} [shared-reuse]
// FINDING-COUNT-18: warning: the lanes of a warp pass data through '{{.*}}' with no barrier {{.*}} [warp-tail]
// FINDING-NOT: {{warning|error}}:

// CHECK-LABEL: void inlineSteps(
// CHECK:      {{^}}  // The rest is one warp's.
// CHECK-NEXT: {{^}}  volatile unsigned *v = s;
// CHECK-NEXT: {{^}}  if (tid < 32) v[tid] = fold(v[tid], v[tid + 32]); // widest
// CHECK-NEXT: {{^}}  __syncthreads();
// CHECK-NEXT: {{^}}  if (tid < 16) v[tid] = fold(v[tid], v[tid + 16]);
__global__ void inlineSteps(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  const int tid = threadIdx.x;
  start(s, in);
  if (tid < 32) {
    // The rest is one warp's.
    volatile unsigned *v = s;
    v[tid] = fold(v[tid], v[tid + 32]); // widest
    v[tid] = fold(v[tid], v[tid + 16]);
    v[tid] = fold(v[tid], v[tid + 8]);
    v[tid] = fold(v[tid], v[tid + 4]);
    v[tid] = fold(v[tid], v[tid + 2]);
    v[tid] = fold(v[tid], v[tid + 1]);
    if (tid == 0) out[blockIdx.x] = v[0];
  }
}

// CHECK-LABEL: void bySize(
// CHECK:      if (blockSize >= 32) {
// CHECK-NEXT:   if (t < 16) s[t] = sum = fold(sum, s[t + 16]);
// CHECK-NEXT: }
// CHECK-NEXT: __syncthreads();
template <unsigned blockSize, class T> __device__ void bySize(volatile T *s, unsigned t) {
  T sum = s[t];
  if (blockSize >= 64) s[t] = sum = fold(sum, s[t + 32]);
  if (blockSize >= 32) s[t] = sum = fold(sum, s[t + 16]);
  if (blockSize >= 16) s[t] = sum = fold(sum, s[t + 8]);
  if (blockSize >= 8) s[t] = sum = fold(sum, s[t + 4]);
  if (blockSize >= 4) s[t] = sum = fold(sum, s[t + 2]);
  if (blockSize >= 2) s[t] = sum = fold(sum, s[t + 1]);
}
template <unsigned blockSize> __global__ void templated(const unsigned *in, unsigned *out) {
  extern __shared__ unsigned pool[];
  unsigned tid = threadIdx.x;
  start(pool, in);
  if (tid < 32) bySize<blockSize>(pool, tid);
  if (tid == 0) out[blockIdx.x] = pool[0];
}

// CHECK-LABEL: void looped(
// CHECK-NOT:  if (threadIdx.x < 32)
// CHECK:      #pragma unroll
// CHECK-NEXT: for (int gap = 32; gap > 0; gap >>= 1) {
// CHECK-NEXT:   if (threadIdx.x < gap) s[threadIdx.x] = fold(
// CHECK-NEXT:   __syncthreads();
__global__ void looped(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  start(s, in);
  if (threadIdx.x < 32) {
#pragma unroll
    for (int gap = 32; gap > 0; gap >>= 1)
      s[threadIdx.x] = fold(s[threadIdx.x], s[threadIdx.x + gap]);
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}

// CHECK-LABEL: void whileLoop(
// CHECK:      while (gap > 0) {
// CHECK:        __syncthreads();
// CHECK-NEXT:   {{^ +}}gap /= 2;
__global__ void whileLoop(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  int t = threadIdx.x;
  start(s, in);
  if (t < warpSize) {
    int gap = 32;
    while (gap > 0) {
      if (t < gap) s[t] = fold(s[t], s[t + gap]);
      gap /= 2;
    }
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

// CHECK-LABEL: void macroSteps(
// CHECK:      if (t < 16) STEP(16);
// CHECK-NEXT: __syncthreads();
#define STEP(n) s[t] = fold(s[t], s[t + n])
__global__ void macroSteps(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  int t = threadIdx.x;
  start(s, in);
  if (t < 32) {
    STEP(32); STEP(16); STEP(8);
    STEP(4); STEP(2); STEP(1);
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

// The steps are all in one macro, so that is where the barriers go.
// CHECK-LABEL: #define TAIL
// CHECK-NEXT: GUARDED(32); {{\\}}
// CHECK-NEXT: __syncthreads(); {{\\}}
#define GUARDED(n) if (t < n) { s[t] = fold(s[t], s[t + n]); }
#define TAIL \
  GUARDED(32) \
  GUARDED(16) \
  GUARDED(8) GUARDED(4) GUARDED(2) GUARDED(1)
__global__ void nestedMacros(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  int t = threadIdx.x;
  start(s, in);
  TAIL
  if (t == 0) out[blockIdx.x] = s[0];
}

// CHECK-LABEL: void oneStep(
// CHECK:      __syncthreads();
// CHECK-LABEL: void twoCallsDown(
__device__ void oneStep(volatile unsigned *s, int t, int gap) { s[t] = fold(s[t], s[t + gap]); }
__device__ void allSteps(unsigned *s) {
  for (int gap = 32; gap; gap /= 2) oneStep(s, threadIdx.x, gap);
}
__global__ void twoCallsDown(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  start(s, in);
  if (threadIdx.x < 32) allSteps(s);
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}

// CHECK-LABEL: unsigned returning(
// CHECK-SAME: bool active = true
// CHECK-NOT:  syncwarp
// CHECK-LABEL: void usesResult(
__device__ unsigned returning(volatile unsigned *s, int lane) {
  for (int gap = 32; gap > 0; gap /= 2) s[lane] = fold(s[lane], s[lane + gap]);
  return s[lane];
}
__global__ void usesResult(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  start(s, in);
  if (warp == 0) {
    unsigned total = returning(s, lane);
    if (lane == 0) out[blockIdx.x] = total;
  }
}

// All lanes' results are used, so none may be left out.
// CHECK-LABEL: void butterfly(
// CHECK:      const auto peer = t < 32 ? s[t ^ gap] : 0;
// CHECK-NEXT: __syncthreads();
__global__ void butterfly(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  int t = threadIdx.x;
  start(s, in);
  if (t < 32) {
    s[t] = fold(s[t], s[t + 32]);
    for (int gap = 16; gap > 0; gap /= 2) s[t] = fold(s[t], s[t ^ gap]);
    if (t == 0) out[blockIdx.x] = s[0];
  }
}

// CHECK-LABEL: void keepsUpperLanes(
// CHECK-NOT:  t < gap
// CHECK:      const auto peer = t < 32 ? s[t + gap] : 0;
__global__ void keepsUpperLanes(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  int t = threadIdx.x;
  start(s, in);
  if (t < 32) {
    for (int gap = 32; gap > 0; gap /= 2) s[t] = fold(s[t], s[t + gap]);
    out[blockIdx.x + t * gridDim.x] = s[t];
  }
}

// CHECK-LABEL: void throughRegister(
// CHECK:      unsigned other = t < 32 ? s[t + gap] : 0;
// CHECK-NEXT: __syncthreads();
__global__ void throughRegister(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  int t = threadIdx.x;
  start(s, in);
  if (t < 32) {
    for (int gap = 32; gap > 0; gap /= 2) {
      unsigned other = s[t + gap];
      s[t] = fold(s[t], other);
    }
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

// CHECK-LABEL: void comparesFirst(
// CHECK:      if (t < gap) {
// CHECK-NEXT:   if (best[t + gap] > best[t]) {
__global__ void comparesFirst(const unsigned *in, unsigned *out, int rounds) {
  __shared__ unsigned s[kThreads], best[64];
  int t = threadIdx.x;
  for (int round = 0; round < rounds; round++) {
    start(s, in);
    if (t < 64) best[t] = t;
    __syncthreads();
    if (t < 32)
      for (int gap = 32; gap > 0; gap /= 2)
        if (best[t + gap] > best[t]) {
          best[t] = best[t + gap];
          s[t] = fold(s[t], s[t + gap]);
        }
    if (t == 0) out[blockIdx.x] = s[0];
  }
}

// CHECK-LABEL: void everyWarp(
// CHECK:      const auto peer = lane < 16 ? mine[lane + gap] : 0;
// CHECK-NEXT: wavelift::syncwarp();
// DUAL-LABEL: void everyWarp(
// DUAL:       __syncwarp();
__global__ void everyWarp(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  int lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  start(s, in);
  __shared__ unsigned rows[kThreads / 32][32];
  volatile unsigned *mine = rows[warp];
  mine[lane] = fold(s[lane], s[lane + 32]);
  if (lane < 16)
    for (int gap = 16; gap > 0; gap /= 2) mine[lane] = fold(mine[lane], mine[lane + gap]);
  if (threadIdx.x == 96) out[blockIdx.x] = mine[0];
}

// The last lanes of each warp read the next warp's slots, for results that nobody uses.
// CHECK-LABEL: void spills(
// CHECK:      wavelift::syncwarp();
// CHECK-NEXT: if (threadIdx.x % 32 < gap) p[threadIdx.x] = fold(
__global__ void spills(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  __shared__ volatile unsigned p[kThreads + 16];
  start(s, in);
  p[threadIdx.x] = fold(s[threadIdx.x % 32], s[threadIdx.x % 32 + 32]);
  for (int gap = 16; gap > 0; gap /= 2) p[threadIdx.x] = fold(p[threadIdx.x], p[threadIdx.x + gap]);
  if (threadIdx.x == 64) out[blockIdx.x] = p[threadIdx.x];
}

// A guard under a directive cannot be moved, so it stays.
// CHECK-LABEL: void guardUnderDirective(
// CHECK:      #endif
// CHECK:      wavelift::syncwarp();
__global__ void guardUnderDirective(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  int t = threadIdx.x;
  start(s, in);
#ifndef EMULATED
  if (t < 32)
#endif
  {
    for (int gap = 32; gap > 0; gap /= 2) { s[t] = fold(s[t], s[t + gap]); }
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

// The barriers are there, but each step still reads the slots that it writes.
// CHECK-LABEL: void racesWithinStep(
// CHECK:      if (t < 32) {
// CHECK:        if (t < gap) s[t] = fold(s[t], s[t + gap]);
// CHECK-NEXT:   wavelift::syncwarp();
// CHECK-NEXT: }
__global__ void racesWithinStep(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  int t = threadIdx.x;
  start(s, in);
  if (t < 32) {
    for (int gap = 32; gap > 0; gap /= 2) {
      s[t] = fold(s[t], s[t + gap]);
      __syncwarp();
    }
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

struct Pair {
  unsigned value, count;
};
__device__ Pair merge(const Pair &a, const Pair &b) { return {fold(a.value, b.value), a.count + b.count}; }

// CHECK-LABEL: void records(
// CHECK:      const auto peer = t + gap < 32 ? p[t + gap] : Pair();
// CHECK-NEXT: wavelift::syncwarp();
__global__ void records(const unsigned *in, unsigned *out) {
  __shared__ unsigned s[kThreads];
  __shared__ Pair p[32];
  int t = threadIdx.x;
  start(s, in);
  if (t >= 32) return;
  p[t] = {fold(s[t], s[t + 32]), 1};
  for (int gap = 16; gap > 0; gap /= 2)
    if (t + gap < 32) p[t] = merge(p[t], p[t + gap]);
  if (t == 0 && p[0].count == 32) out[blockIdx.x] = p[0].value;
}

// The tree's size is a parameter, and so is the block's.
// CHECK-LABEL: void runTimeSize(
// CHECK-NOT: if (gap > 32)
// CHECK-LABEL: int main(
__global__ void runTimeSize(const unsigned *in, unsigned *out, int n) {
  extern __shared__ unsigned pool[];
  int t = threadIdx.x;
  pool[t] = in[blockIdx.x * n + t];
  __syncthreads();
  for (int gap = n / 2; gap > 0; gap /= 2) {
    if (t < gap) pool[t] = fold(pool[t], pool[t + gap]);
    if (gap > 32) __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = pool[0];
}

int main(int argc, char **) {
  const int blocks = 2, bytes = kThreads * sizeof(unsigned), threads = kThreads * argc;
  auto values = sample<unsigned>(blocks * kThreads, 0, 100000), tree = values;
  std::vector<unsigned> want;
  for (int base = 0; base < blocks * kThreads; base += kThreads) {
    for (int gap = kThreads / 2; gap > 0; gap /= 2)
      for (int i = base; i < base + gap; i++) tree[i] = fold(tree[i], tree[i + gap]);
    want.push_back(tree[base]);
  }
  Buffer<unsigned> in(values);
#define RUN(kernel, threads, ...)                                \
  {                                                              \
    Buffer<unsigned> out(blocks * 32, 0);                        \
    kernel<<<blocks, threads, bytes>>>(in.ptr, __VA_ARGS__);     \
    out.expect(#kernel, want);                                   \
  }
  RUN(inlineSteps, kThreads, out.ptr)
  RUN(templated<kThreads>, threads, out.ptr)
  RUN(looped, kThreads, out.ptr)
  RUN(whileLoop, kThreads, out.ptr)
  RUN(macroSteps, kThreads, out.ptr)
  RUN(nestedMacros, kThreads, out.ptr)
  RUN(twoCallsDown, kThreads, out.ptr)
  RUN(usesResult, kThreads, out.ptr)
  RUN(butterfly, kThreads, out.ptr)
  RUN(keepsUpperLanes, kThreads, out.ptr)
  RUN(throughRegister, kThreads, out.ptr)
  RUN(comparesFirst, kThreads, out.ptr, 2)
  RUN(everyWarp, kThreads, out.ptr)
  RUN(spills, kThreads, out.ptr)
  RUN(guardUnderDirective, kThreads, out.ptr)
  RUN(racesWithinStep, kThreads, out.ptr)
  RUN(records, kThreads, out.ptr)
  RUN(runTimeSize, threads, out.ptr, threads)
  puts("PASS");
}
