// One edit must suit every instance of a template, and every expansion of a macro.
// RUN: %fixture
#include "check.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// CHECK: T v = {}; return v;
// CHECK: return static_cast<To>(wavelift::widened(v));
// CHECK: #define UP(v) float3 v = {0, 1, 0}
// CHECK: rays[1] = {{[{][{][{]}}1, 2, 3}, {4, 0, 0}}};
// CHECK: float4 v = {0, 2, 0, 4};
template <class T> __device__ T zero() { T v = {0}; return v; }
template <class To, class From> __device__ To convert(From v) { return static_cast<To>(v); }
#define UP(v) float3 v = {0, 1}
struct Ray { float3 origin, direction; };

__global__ void kernel(double *out) {
  Ray rays[1] = {1, 2, 3, 4};
  float4 v = {.y = 2, .w = 4};
  UP(up);
  out[0] = zero<float4>().w + zero<int>() + up.y + up.z + v.x + v.y + v.z + v.w + rays[0].direction.x + rays[0].direction.y;
  out[1] = float(convert<half>(__float2bfloat16(1.5f)));
  out[2] = convert<double>(1ll << 40 | 1);
}

int main() {
  Buffer<double> out(3, 0);
  kernel<<<1, 1>>>(out.ptr);
  out.expect("out", {11, 1.5, 1099511627777.0});
  puts("PASS");
}
