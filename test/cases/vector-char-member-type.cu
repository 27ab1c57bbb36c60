// RUN: %fixture
// The members of char4 have type signed char, so they bind to a signed char
// reference without a cast.
#include <cstdio>
#include <cuda_runtime.h>

__device__ void negate(signed char &value) { value = -value; }

__global__ void flipEnds(char4 v, char4 *out) {
  negate(v.x);
  negate(v.w);
  *out = v;
}

int main() {
  char4 r = {}, *dev;
  cudaMalloc(&dev, sizeof r);
  flipEnds<<<1, 1>>>(make_char4(1, 2, 3, -4), dev);
  cudaMemcpy(&r, dev, sizeof r, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  if (r.x != -1 || r.y != 2 || r.z != 3 || r.w != 4) {
    std::printf("got %d %d %d %d, want -1 2 3 4\n", r.x, r.y, r.z, r.w);
    return 1;
  }
  std::puts("PASS");
  return 0;
}
