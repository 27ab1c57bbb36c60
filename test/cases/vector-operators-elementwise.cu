// RUN: %fixture
// The program defines its own element-wise operators for float3, which other
// runtimes already provide.
#include <cstdio>
#include <cuda_runtime.h>

__host__ __device__ inline float3 operator*(float3 a, float3 b) {
  return make_float3(a.x * b.x, a.y * b.y, a.z * b.z);
}
__host__ __device__ inline float3 operator-(const float3 &a) {
  return make_float3(-a.x, -a.y, -a.z);
}
__host__ __device__ inline void operator+=(float3 &a, float3 b) {
  a = make_float3(a.x + b.x, a.y + b.y, a.z + b.z);
}

__global__ void combine(float3 a, float3 b, float3 *out) {
  float3 r = a * b;
  r += -a;
  *out = r;
}

int main() {
  float3 r = {}, *dev;
  cudaMalloc(&dev, sizeof r);
  combine<<<1, 1>>>(make_float3(1, 2, 3), make_float3(4, 5, 6), dev);
  cudaMemcpy(&r, dev, sizeof r, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  if (r.x != 3 || r.y != 8 || r.z != 15) {
    std::printf("got (%g, %g, %g), want (3, 8, 15)\n", r.x, r.y, r.z);
    return 1;
  }
  std::puts("PASS");
  return 0;
}
