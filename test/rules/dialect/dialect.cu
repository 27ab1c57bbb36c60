// RUN: %fixture --style=both
#include "check.h"
#include <cuComplex.h>
#include <cuda_fp16.h>

// CHECK-DAG: #include <string.h>
// CHECK-DAG: wavelift/minmax.h
// CHECK-DAG: wavelift/host_math.h
// CHECK-DAG: wavelift/dialect.h

// Execution spaces

// CHECK: {{^}}__device__ int lane();
// CHECK: {{^}}__device__ int lane() {
__device__ int lane();
int lane() { return threadIdx.x; }

// CHECK: {{^}}  __host__ __device__ int twice(int) const;
// CHECK: {{^}}  int twice(float) const;
// CHECK: {{^}}__host__ __device__ int Maths::twice(const int x) const {
// CHECK: {{^}}int Maths::twice(float x) const {
struct Maths {
  __host__ __device__ int twice(int) const;
  int twice(float) const;
};
int Maths::twice(const int x) const { return 2 * x; }
int Maths::twice(float x) const { return int(2 * x); }

// Operators. A float2 is a complex number here, and a float3 a vector.

typedef cuFloatComplex Complex;
// CHECK: {{^}}__host__ __device__ inline Complex WAVELIFT_PREFERRED operator*(Complex a, const Complex &b) {
__host__ __device__ inline Complex operator*(Complex a, const Complex &b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
// CHECK: {{^}}__host__ __device__ inline void WAVELIFT_PREFERRED operator*=(float2 &a, float2 b) {
__host__ __device__ inline void operator*=(float2 &a, float2 b) { a = a * b; }
// CHECK: {{^}}__host__ __device__ inline float2 operator+(float2 a, float b) {
// CHECK-NEXT: {{^}}WAVELIFT_SCALAR_RIGHT(float2, +, float)
__host__ __device__ inline float2 operator+(float2 a, float b) { return make_float2(a.x + b, a.y); }
// CHECK: {{^}}WAVELIFT_SCALAR_LEFT(float, -, const float2 &)
__host__ __device__ inline float2 operator-(float a, const float2 &b) { return make_float2(a - b.x, -b.y); }
// CHECK: {{^}}WAVELIFT_SCALAR_RIGHT(float2 &, +=, float)
__host__ __device__ inline void operator+=(float2 &a, float b) { a.x += b; }
// CHECK: {{^}}WAVELIFT_ELEMENT_WISE inline __device__ void operator+=(float3 &a, float3 b) {
inline __device__ void operator+=(float3 &a, float3 b) { a.x += b.x; a.y += b.y; a.z += b.z; }
// CHECK: {{^}}inline __device__ float3 operator*(float3 a, float s) {
// CHECK-NOT: {{^}}WAVELIFT_SCALAR
inline __device__ float3 operator*(float3 a, float s) { return make_float3(a.x * s, a.y * s, a.z * s); }
// CHECK: {{^}}#define DOT(V) __device__ int WAVELIFT_PREFERRED operator*(V a, V b)
#define DOT(V) __device__ int operator*(V a, V b) { return a.x * b.x + a.y * b.y; }
DOT(int2)

__global__ void operators(float *out) {
  float2 z = make_float2(1, 2);
  z *= z * make_float2(0, 1);
  z += 2;
  z = 1.0 - (z + 1);
  float3 v = make_float3(1, 2, 3);
  v += v * 2;
  out[0] = z.x, out[1] = z.y, out[2] = v.z, out[3] = make_int2(1, 2) * make_int2(3, 4);
}

// Shared objects and char members

struct Counter { int count = 7; };
struct Pair { Counter first, second; };
struct Plain { int value; __device__ Plain() {} };
__device__ int which(signed char) { return 1; }
__device__ int which(int) { return 2; }

template <class T> __device__ int viaShared(int value) {
  // CHECK: {{^}}  __shared__ WAVELIFT_UNCONSTRUCTED(slot, T);
  __shared__ T slot;
  slot.count = value;
  return slot.count;
}

struct Scale { int factor; };
__global__ void objects(const __grid_constant__ Scale scale, char4 bytes, int *out) {
  // CHECK: {{^}}  static __shared__ WAVELIFT_UNCONSTRUCTED(pairs, Pair[2][2]); static __shared__ WAVELIFT_UNCONSTRUCTED(last, Pair);
  // CHECK: {{^}}  __shared__ Plain plain;
  // CHECK: {{^}}  __shared__ Pair *pointer;
  static __shared__ Pair pairs[2][2], last;
  __shared__ Plain plain;
  __shared__ Pair *pointer;
  pointer = &last;
  plain.value = scale.factor;
  [=] { pairs[1][1].first.count = plain.value + lane(); }();
  pointer->second.count = viaShared<Counter>(5);
  // CHECK: {{^}}  signed char *address = &WAVELIFT_SIGNED(bytes.y);
  // CHECK: {{^}}  out[2] = which(WAVELIFT_SIGNED(bytes.x)) + which(bytes.x + 1), out[3] = *address;
  signed char *address = &bytes.y;
  out[0] = pairs[1][1].first.count, out[1] = Maths().twice(last.second.count);
  out[2] = which(bytes.x) + which(bytes.x + 1), out[3] = *address;
}

// Spellings

__global__ void spellings(int count, float *out) {
  // CHECK: {{^}}  float4 first = {1, 0, 0, 0};
  // CHECK: {{^}}  float4 copy = {first};
  // CHECK: {{^}}  float3 named = {2, 3, 0};
  // CHECK: {{^}}  int2 cleared[2] = {{[{][{]}}0, 0}};
  // CHECK: {{^}}  uint3 index = WAVELIFT_INDEX(threadIdx);
  // CHECK: {{^}}  double2 plain;
  // CHECK: {{^}}  pair = half2{1.0f, 4.0f};
  float4 first = {1};
  float4 copy = {first};
  float3 named = {.x = 2, .y = 3};
  int2 cleared[2] = {0};
  uint3 index = threadIdx;
  register struct double2 plain;
  half2 pair;
  pair = {};
  pair = {1.0f, 4.0f};
  dim3 grid{count, 1, 1};
  sincos(copy.w, &out[0], &out[1]);
  plain.x = copy.x + named.y + named.z + cleared[1].y + index.x + grid.x;
  out[2] = plain.x, out[3] = pair.y;
}

int main() {
  Buffer<float> reals(4, 0);
  Buffer<int> whole(4, 0);
  // CHECK: {{^}}  operators <<<1, 64 >> 6 >>> (reals.ptr);
  operators << <1, 64 >> 6 >> > (reals.ptr);
  objects<<<1, 1>>>({3}, make_char4(1, -2, 3, 4), whole.ptr);
  reals.expect("operators", {2, 3, 9, 11});
  whole.expect("objects", {3, 10, 3, -2});
  spellings<<<1, 1>>>(5, reals.ptr);
  reals.expect("spellings", {0, 1, 9, 4});
  const bool hostIsRight = min(0.5f, 0.75f) == 0.5f && max(1ull << 40, 3ull) == 1ull << 40 &&
                           min(-1, 5u) == 5 && rsqrtf(4) == 0.5f && sinpi(0.5) == 1 && strlen("ab") == 2;
  puts(hostIsRight ? "PASS" : "host overloads differ");
}
