// RUN: %fixture --target=amd,spirv --flags=--strict-barriers
// One port both pads this code and mends the races in it. Each kernel adds to every element the
// first of its block's tile, and the last tile is not full.
#include "check.h"

constexpr int kTile = 128, kCount = 5 * kTile + 40;

// FINDING:         warning: 'tile' is overwritten {{.*}} [shared-reuse]
// FINDING:         warning: {{.*}} [divergent-barrier]
// FINDING:         warning: 'tile' is overwritten {{.*}} [shared-reuse]
// FINDING:         note: fixed: add a barrier, as a part of the fix for divergent-barrier
// FINDING-COUNT-7: warning: {{.*}} [divergent-barrier]

// CHECK-LABEL: void addFirst(
// CHECK:      if (active) tile[threadIdx.x] = *from;
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: if (active) *to += *from + tile[0];
// CHECK-NEXT: __syncthreads();
__device__ void addFirst(const int *from, int *to) {
  __shared__ int tile[kTile];
  tile[threadIdx.x] = *from;
  __syncthreads();
  *to += *from + tile[0];
}
__global__ void inHelper(const int *in, int *out, int n) {
  for (int i = blockIdx.x * kTile + threadIdx.x; i < n; i += gridDim.x * kTile) addFirst(in + i, out + i);
}

__global__ void afterContinue(const int *in, int *out, int n) {
  __shared__ int tile[kTile];
  for (int base = blockIdx.x * kTile; base < n; base += gridDim.x * kTile) {
    const int i = base + threadIdx.x;
    if (i >= n) continue;
    tile[threadIdx.x] = in[i];
    __syncthreads();
    out[i] += in[i] + tile[0];
  }
}

// CHECK-LABEL: void countsDown(
// CHECK:      bool active = true;
// CHECK-NEXT: for (int left = {{.*}}; __syncthreads_or(active = active && left > 0); left -=
__global__ void countsDown(const int *in, int *out, int n) {
  __shared__ int tile[kTile];
  for (int left = n - (blockIdx.x * kTile + threadIdx.x); left > 0; left -= gridDim.x * kTile) {
    tile[threadIdx.x] = in[n - left];
    __syncthreads();
    out[n - left] += in[n - left] + tile[0];
    __syncthreads();
  }
}

// CHECK-LABEL: void testsLast(
// CHECK:      } while (__syncthreads_or(active = active && i < n));
__global__ void testsLast(const int *in, int *out, int n) {
  __shared__ int tile[kTile];
  int i = blockIdx.x * kTile + threadIdx.x;
  do {
    tile[threadIdx.x] = in[i];
    __syncthreads();
    out[i] += in[i] + tile[0];
    i += gridDim.x * kTile;
  } while (i < n);
}

// Idle threads do not keep count of `waits`, so the block votes on the inner loop too.
// CHECK-LABEL: void growingInnerLoop(
// CHECK:      __syncthreads_or({{.*}}k < waits)
__global__ void growingInnerLoop(const int *in, int *out, int n) {
  __shared__ int tile[kTile];
  int waits = 1;
  for (int i = blockIdx.x * kTile + threadIdx.x; i < n; i += gridDim.x * kTile) {
    tile[threadIdx.x] = in[i];
    for (int k = 0; k < waits; k++) __syncthreads();
    out[i] += in[i] + tile[0];
    __syncthreads();
    waits++;
  }
}

// The argument names the macro's own parameter, and is substituted only once.
// CHECK-LABEL: void headInMacro(
// CHECK:       __syncthreads_or(i < (n + 0))
#define EACH(i, n) for (int i = blockIdx.x * kTile + threadIdx.x; i < (n); i += gridDim.x * kTile)
__global__ void headInMacro(const int *in, int *out, int n) {
  EACH(i, n + 0) { addFirst(in + i, out + i); }
}

// CHECK-LABEL: void endless(
// CHECK:       __syncthreads_or(active); i +=
// CHECK:       add(i, 0, active);
__global__ void endless(const int *in, int *out, int n) {
  auto add = [&](int i, int bias = 0) { addFirst(in + i + bias, out + i); };
  for (int i = blockIdx.x * kTile + threadIdx.x;; i += gridDim.x * kTile) {
    if (i >= n) break;
    add(i);
  }
}

// Idle threads must not divide by the zero that stands in for what they did not load.
// CHECK-LABEL: void divides(
// CHECK:       const int one = active ? divisor / divisor : 0;
__global__ void divides(const int *in, int *out, int n) {
  for (int i = blockIdx.x * kTile + threadIdx.x; i < n; i += gridDim.x * kTile) {
    const int divisor(in[i] + 1);
    const int one = divisor / divisor;
    addFirst(in + i * one, out + i);
  }
}

int main() {
  const std::vector<int> values = sample<int>(kCount, 0, 100);
  std::vector<int> want;
  for (int i = 0; i < kCount; i++) want.push_back(values[i] + values[i / kTile * kTile]);
  Buffer<int> in(values);
#define RUN(kernel)                                    \
  {                                                    \
    Buffer<int> out(kCount, 0);                        \
    kernel<<<2, kTile>>>(in.ptr, out.ptr, kCount);   \
    out.expect(#kernel, want);                         \
  }
  RUN(inHelper)
  RUN(afterContinue)
  RUN(headInMacro)
  RUN(endless)
  RUN(divides)
  RUN(countsDown)
  RUN(testsLast)
  RUN(growingInnerLoop)
  puts("PASS");
}
