// Code that HIP compiles rightly as it is gets no support header and no mark.
// RUN: rm -rf %t && mkdir %t && grep -v '^//' %s > %t/in.cu
// RUN: wavelift port %t/in.cu -o %t/out.cu && not diff %t/in.cu %t/out.cu | FileCheck %s --implicit-check-not='{{^[<>]}}'
// CHECK: < #include <cuda_runtime.h>
// CHECK: > #include <hip/hip_runtime.h>
#include <algorithm>
#include <cuda_runtime.h>
#include <limits>
#include <math.h>

struct Money { int cents; };
inline Money operator*(Money a, Money b) { return {a.cents * b.cents}; }
__device__ inline float3 operator+(float3 a, float3 b) { return make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }
inline float2 operator*(const Money &m, float2 v) { return make_float2(v.y, v.x * m.cents); }
template <class T> struct Job { void run() {} };
template <> struct Job<int> { __device__ void run(); };
template <class T> T operator<<(Money, T);

__device__ float clamp(float x);
__device__ float clamp(float x) { return max(0.0f, min(x, 1.0f)); }
int clamp(int x, int limit) { return max(0, min(x, limit - 1)); }

__global__ void add(float4 *sums, char4 bytes, int count) {
  __shared__ Money total;
  float2 whole = {1, 2}, none = {};
  dim3 shape{4, 4};
  atomicAdd(&sums[min(count, 7)].x, sqrt(whole.x) + rsqrtf(none.y) + (bytes.x & bytes.y) + shape.x);
}

float largest(float x) { return std::max(fabs(x), std::numeric_limits<float>::min()) * (1 << 2 >> 1); }

bool inUpperHalf(int x, int n) { int half = n / 2; return x >= half && (half * x) <= n; }
