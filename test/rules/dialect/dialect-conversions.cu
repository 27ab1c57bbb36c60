// Comparisons and conversions that HIP's types lack or do otherwise.
// RUN: %fixture
#include "check.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
// CHECK: #include "wavelift/half_compare.h"

template <class T> __host__ __device__ int compare(T a, T b) {
  return (a == b) | (a != b) << 1 | (a < b) << 2 | (a > b) << 3 | (a <= b) << 4 | (a >= b) << 5;
}

struct Ray { int id; float3 origin, direction; };
struct Scene { Ray ray; float4 colour; };
__device__ float sum(int scale, const float4 &v) { return scale * (v.x + v.y + v.z + v.w); }
__device__ int either(float4 v, float) { return 4; }
__device__ int either(int2 v, int) { return 2; }

__global__ void kernel(int *out, unsigned long long bits) {
  // Each of the 4 values against each, in both elements.
  const float values[] = {1, 2, 3, NAN};
  for (int i = 0; i < 256; i++) {
    float a = values[i & 3], b = values[i >> 2 & 3], c = values[i >> 4 & 3], d = values[i >> 6];
    int both = compare(a, c) & compare(b, d);
    out[0] += compare(__float2half(a), __float2half(c)) == compare(a, c);
    out[0] += compare(__float2bfloat16(a), __float2bfloat16(c)) == compare(a, c);
    out[0] += compare(__floats2half2_rn(a, b), __floats2half2_rn(c, d)) == both;
    out[0] += compare(__floats2bfloat162_rn(a, b), __floats2bfloat162_rn(c, d)) == both;
  }

  // CHECK: brain(static_cast<float>(one)), again = static_cast<__hip_bfloat16>(static_cast<float>(pair.y));
  // CHECK: float((half)static_cast<float>(brain)) + float(half(static_cast<float>(again))) + float(half(one));
  half one = 1;
  half2 pair = __floats2half2_rn(1, 2);
  __nv_bfloat16 brain(one), again = static_cast<__nv_bfloat16>(pair.y);
  out[1] = float((half)brain) + float(half(again)) + float(half(one));

  double4_16a wide = make_double4_16a(0, 0, 0, 1);
  out[1] *= wide.w;

  // CHECK: __ffs(int(bits)) + __ffs(int((bits >> 32) & 255)) + __ffs(unsigned(bits) + 1);
  out[2] = __ffs(bits) + __ffs((bits >> 32) & 255) + __ffs(unsigned(bits) + 1);

  // CHECK: scene = {{[{][{]}}7, {1, 0, 0}, {1, 2, 0}}, {3, 0, 0, 0}};
  // CHECK: scene.ray.origin = {4, 5, 0};
  // CHECK: sum(2, {1, 2, 0, 0}) + either({1, 2}, 0)
  Scene scene = {{7, {1}, {1, 2}}, {3}};
  scene.ray.origin = {4, 5};
  out[3] = sum(2, {1, 2}) + either({1, 2}, 0) + sum(1, scene.colour) + scene.ray.origin.y;
}

unsigned volume(dim3 size) { return size.x * size.y * size.z; }

int main() {
  Buffer<int> out(4, 0);
  // CHECK: dim3 grid = WAVELIFT_INDEX(one), block(WAVELIFT_INDEX(one));
  // CHECK: uint3 back = WAVELIFT_SIZE(grid), copy = one;
  // CHECK: <<<WAVELIFT_INDEX(back), WAVELIFT_INDEX(copy)>>>
  // CHECK: volume(WAVELIFT_INDEX(make_uint3(2, 3, 4))) + volume(block)
  uint3 one = make_uint3(1, 1, 1);
  dim3 grid = one, block(one);
  uint3 back = grid, copy = one;
  kernel<<<back, copy>>>(out.ptr, 4ull << 32);
  out.expect("out", {1024, 4, 4, 16});
  puts(volume(make_uint3(2, 3, 4)) + volume(block) == 25 ? "PASS" : "FAIL");
}
