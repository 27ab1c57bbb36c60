// Code that is undefined in C++, and that NVIDIA's GPUs run as it is written.
// RUN: %fixture --style=both
#include "check.h"
#include <cfloat>
#include <climits>
#include <cmath>

// FINDING-COUNT-3: warning: this function can end without a value
// CHECK:      *slot = v;
// CHECK-NEXT: {{^}}  return 0;
// CHECK:      *slot += v; return T(); }
// CHECK:      value = v; return *this; }
__device__ int put(int *slot, int v) {
  if (v < 0) return -1;
  *slot = v;
}
template <class T> __device__ T add(T *slot, T v) { *slot += v; }
struct Cell { int value; __device__ Cell &operator=(int v) { value = v; } };

// These always return, or do not come back.
// CHECK-NOT: return 0
enum Side { Left, Right };
__device__ int sign(Side side) { switch (side) { case Left: return -1; case Right: return 1; } }
__device__ int halve(int v) { while (true) if ((v /= 2) < 4) return v; }
__device__ int absent() {
#ifdef __CUDA_ARCH__
  __trap();
#endif
}
__device__ int checked(int v) { if (v > 0) return v; __trap(); }

// FINDING-COUNT-2: warning: this variable may be passed before it is set
// CHECK:      int base, set, direct; base = 0;
// CHECK:      int late; late = 0;
__device__ int broadcast(int v) { return __shfl_sync(0xffffffff, v, 0); }
__device__ int reserve(int *counter) {
  int base, set, direct;
  set = 1;
  if (threadIdx.x == 0) base = atomicAdd(counter, 32), direct = 2;
  base = broadcast(base) + broadcast(set) + __shfl_sync(0xffffffff, direct, 0);
  if (base < 0) goto done;
  int late;
  if (threadIdx.x == 0) late = atomicAdd(counter, 1);
  broadcast(late);
done:
  return base;
}

// FINDING-COUNT-3: warning: NVIDIA's GPUs shift all bits out
// CHECK: return unsigned(1ull << count) - 1;
// CHECK: out[0] = unsigned(1ull * ALL >> (32 - lane)) == (1u << lane) - 1;
// CHECK: out[1] = unsigned(1ull * ~0u << (lane + 1)) == ~(unsigned(2u << lane) - 1);
#define ALL 0xffffffffu
__device__ unsigned first(int count) { return (1u << count) - 1; }
__device__ void masks(int *out) {
  const int lane = threadIdx.x % 32;
  out[0] = ALL >> (32 - lane) == (1u << lane) - 1;
  out[1] = ~0u << (lane + 1) == ~(unsigned(2u << lane) - 1);
}

// FINDING-COUNT-2: warning: this is out of the integer's range
// CHECK: T best = wavelift::saturate<T>(-INFINITY);
// CHECK: (int)wavelift::saturate<int>(FLT_MAX) == INT_MAX && int(1e9f) == 1000000000
template <class T> __device__ T larger(T v) {
  T best = -INFINITY;
  return v > best ? v : best;
}

__global__ void kernel(int *out, int *counter, int count) {
  out += 6 * threadIdx.x;
  masks(out);
  put(out + 2, sign(Right) * halve(checked(12)));
  add(out + 2, reserve(counter));
  out[3] = first(count) == ALL;
  out[4] = larger(-count) + int(larger(-2.5f) * 2);
  out[5] = (int)FLT_MAX == INT_MAX && int(1e9f) == 1000000000;
}

int main() {
  Buffer<int> out(6 * 32, 0), counter(1, 0);
  kernel<<<1, 32>>>(out.ptr, counter.ptr, 32);
  std::vector<int> want;
  for (int lane = 0; lane < 32; lane++) want.insert(want.end(), {1, 1, 6, 1, -37, 1});
  out.expect("out", want);
  counter.expect("counter", {33});
  puts("PASS");
}
